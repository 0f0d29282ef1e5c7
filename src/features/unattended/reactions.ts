import { type Decision, deny, ifNew, reaction } from '../../core/events/reaction';
import { pawlCalls } from '../../core/events/shell-calls';
import { activeRun, type Facts } from '../../core/run/facts';
import { entriesOf } from '../../core/run/fold';
import type { Position } from '../../core/run/position';
import { viewOf, viewText } from '../../core/run/view';
import { oneLine } from '../../lib/text/excerpt';
import { contractInForce, contractOf, termsText, unapprovedPermissions, underContract } from './contract';
import { limitReached, plateau, progressOf, promptedSince, stopRecords } from './progress';

function push(position: Position, progress: string, facts: Facts): Decision {
  const { run, current } = position;
  const view = viewOf(position, facts);
  const lines = [
    `The run is not finished, and nobody is there to answer. Put a question to \`pawl park\`. The way out (${oneLine(contractOf(run)?.wayOut ?? '', 200)}) is \`pawl pause "WHY"\`.`,
    viewText(view, facts, false),
    ...plateau(run, facts).filter((line) => !view.missing.includes(line)),
  ];
  return { hold: lines.join('\n'), run: [{ type: 'pushed', step: current?.step.key ?? '', progress }] };
}

/** Only a run under a contract is sent back to work, and never twice from the same state. */
export const pushOn = reaction('record', ['stop'], ({ agent, cancelled, background, continued }, facts) => {
  const position = !agent && !cancelled && !background && underContract(facts) ? facts.position() : undefined;
  if (!position?.current || position.current.need.user || position.current.need.code === 'driven') return undefined;
  const pushes = entriesOf(position.run, 'pushed');
  const last = pushes.at(-1);
  // Some other hook sent it back, or Pawl's own push could not be recorded.
  if (continued && !last) return undefined;
  const progress = progressOf(position.run, facts);
  const repeated = pushes.some((each) => each.progress === progress);
  const stuck = repeated && (continued || !promptedSince(facts, last?.at ?? ''));
  const why = limitReached(position, facts) ?? (stuck && 'Dead end: no progress was made after the last push.');
  if (!why) return push(position, progress, facts);
  const records = stopRecords(position, why);
  return { run: records, notice: `Pawl stopped the run. ${records[0].reason}` };
});

/** The user says yes to terms that Pawl shows them, not to the agent's account of those terms. */
export const showTerms = reaction('record', ['before-shell', 'stop'], (event, facts) => {
  const run = activeRun(facts);
  const calls = run && event.kind === 'before-shell' ? pawlCalls(event.command, facts).map(([name]) => name) : [];
  if (calls.includes('approve') && calls.includes('contract'))
    return deny('Run `pawl contract` first and `pawl approve` by itself, so that the user sees the terms.');
  const terms = run && unapprovedPermissions(run).length > 0 ? contractOf(run) : undefined;
  if (!run || !terms) return undefined;
  if (event.kind === 'before-shell') return calls.includes('approve') ? { reason: termsText(terms) } : undefined;
  const notice = `${termsText(terms)}\n/pawl:approve grants these permissions.${contractInForce(run) ? ' The run goes on without them.' : ''}`;
  const told = ifNew(facts, 'terms', notice);
  return told && { notice, session: [told] };
});

/** A dialog would wait all night. A user who has spoken since the contract was made is there to answer it. */
export const parkQuestion = reaction('record', ['before-question'], (_, facts) => {
  const run = activeRun(facts);
  const contract = run && contractInForce(run);
  return contract && !promptedSince(facts, contract.at)
    ? deny('Under a contract nobody is asked. Put the question, its options and a default to `pawl park`, and go on.')
    : undefined;
});
