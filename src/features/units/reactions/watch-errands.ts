import { reaction } from '../../../core/events/reaction';
import type { RunRecord } from '../../../core/ledger/schema';
import { activeRun, type Facts } from '../../../core/run/facts';
import { entriesOf, type Run } from '../../../core/run/fold';
import { openStepKey } from '../../../core/run/steps';
import { readAgentAnswer } from '../../pull-requests/answer';
import { AUDIT_MINUTES, auditText, auditUnits } from '../audit';
import { errandsOf } from '../errands';
import { decideSpawn } from '../spawn';
import { coordinates, unitsOf } from '../units';

const HEARTBEAT_MS = 5 * 60_000;

function runWithErrands(facts: Facts): Run | undefined {
  const run = activeRun(facts);
  return run && entriesOf(run, 'errand').length > 0 ? run : undefined;
}

export const errandSent = reaction('record', ['before-agent'], (event, facts) => {
  const run = activeRun(facts);
  if (!run || !(coordinates(run) || entriesOf(run, 'verification').length > 0)) return undefined;
  return decideSpawn(event, run, facts);
});

/** An agent that runs out of turns fires no stop event, so its end is taken from the host's result, as saying nothing. */
export const errandEnded = reaction('record', ['after-agent', 'prompt'], (event, facts) => {
  const agent = event.kind === 'prompt' ? event.finished?.agent : event.started;
  const run = agent ? runWithErrands(facts) : undefined;
  const errand =
    run &&
    errandsOf(run).findLast((each) => (event.kind === 'prompt' ? each.agent === agent : each.call === event.call));
  if (!run || !errand || !agent) return undefined;
  const answered = entriesOf(run, 'errand-answered').some(
    (answer) => answer.agent === agent && answer.seq > errand.seq,
  );
  const records: RunRecord[] = errand.agent ? [] : [{ type: 'errand-linked', call: errand.call, agent }];
  if ((event.kind === 'prompt' || event.ended) && !answered)
    records.push({ type: 'errand-answered', agent, text: '', findings: [] });
  return { run: records };
});

export const errandAnswered = reaction('record', ['agent-stop'], ({ agent, report, continued }, facts) => {
  const run = agent?.type ? runWithErrands(facts) : undefined;
  if (!run || !agent) return undefined;
  const errands = errandsOf(run);
  const own = errands.findLast((errand) => errand.agent === agent.id);
  // In the foreground the host has not yet said which call started this agent.
  const unlinked = errands.slice(-20).filter((errand) => !errand.agent);
  if (!own && unlinked.length === 0) return undefined;
  const answer = readAgentAnswer(report);
  const verifies = own
    ? own.kind === 'verify'
    : agent.type === facts.host.agentType('reviewer') && unlinked.some(({ kind }) => kind === 'verify');
  const hold = verifies && !continued && answer.pass === undefined;
  return {
    run: [{ type: 'errand-answered', agent: agent.id, ...answer }],
    ...(hold && {
      hold: 'End with `VERDICT: pass` or `VERDICT: fail`, after any findings. If nothing could be run, say only why.',
    }),
  };
});

export const ownerActive = reaction('record', ['after-shell', 'before-edit', 'after-edit'], ({ agent }, facts) => {
  const run = agent && runWithErrands(facts);
  if (!run || !agent || !coordinates(run)) return undefined;
  const last = entriesOf(run, 'errand-active').findLast((sign) => sign.agent === agent.id);
  return last && facts.now - Date.parse(last.at) < HEARTBEAT_MS
    ? undefined
    : { run: [{ type: 'errand-active', agent: agent.id }] };
});

/** Hooks have no timer, so the audit rides on the coordinator's own events, and speaks only when it has found something. */
export const periodicAudit = reaction('tell', ['prompt', 'after-agent', 'after-shell'], ({ agent }, facts) => {
  const run = agent ? undefined : runWithErrands(facts);
  const last = run && entriesOf(run, 'audited').findLast(({ flagged }) => flagged.length > 0);
  if (!run || (last && facts.now - Date.parse(last.at) < AUDIT_MINUTES * 60_000)) return undefined;
  const flagged = auditUnits(run, unitsOf(run), facts.now);
  return flagged.length > 0
    ? { context: auditText(flagged), run: [{ type: 'audited', step: openStepKey(run), flagged }] }
    : undefined;
});
