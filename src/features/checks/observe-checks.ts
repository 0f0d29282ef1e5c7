import { checkRecords, markOf } from '../../core/checks/check-record';
import { CHECK_COMMAND, isPass, resultsIn } from '../../core/checks/results';
import { type Decision, ifNew, reaction } from '../../core/events/reaction';
import { pawlCalls } from '../../core/events/shell-calls';
import { activeRun, type Facts } from '../../core/run/facts';
import { fingerprint } from '../../lib/text/digest';
import { oneLine } from '../../lib/text/excerpt';
import { deselects, runsTests } from './lines/covers';
import { checksInLine, findingsOf } from './own-commands';

export const beforeCheck = reaction('record', ['before-shell'], ({ command }, facts) => {
  const found = facts.repo && checksInLine(command, facts.cwd, facts);
  if (found && !found.changedFirst) facts.fixMoment(found.repo);
  return undefined;
});

/** The files are read while the check is already running. */
export const checkBegan = reaction('later', ['before-shell'], ({ command }, facts) => {
  const found = facts.repo && checksInLine(command, facts.cwd, facts);
  // The same line may have been a check when run from another folder. That start must not be paired with this end.
  if (!found && !facts.sessionLog('check-began').some((entry) => entry.command === fingerprint(command)))
    return undefined;
  const before = found && !found.changedFirst ? markOf(facts.snapshot(found.repo)) : undefined;
  return { session: [{ type: 'check-began', command: fingerprint(command), cwd: facts.cwd, before }] };
});

type Agent = { id: string; type: string } | undefined;

/** Said when it happens, once for each step and agent. */
function notCounted(command: string | undefined, agent: Agent, facts: Facts): Decision {
  const run = activeRun(facts);
  if (command === undefined || agent?.type === facts.host.agentType('reviewer')) return {};
  const told = ifNew(facts, `masked ${agent?.id ?? ''}`, run ? `${run.id} ${run.closed.size}` : '');
  const context = `Pawl cannot tell how \`${oneLine(command, 200)}\` ended on this code, so it does not count. \`${CHECK_COMMAND}\` does, and prints only failures and totals.`;
  return told ? { session: [told], context } : {};
}

export const afterCheck = reaction('record', ['after-shell'], ({ command, exit, output, agent }, facts) => {
  if (!facts.repo) return undefined;
  // By now the host's `cwd` has followed any `cd` in the line.
  const id = fingerprint(command);
  const began = facts.sessionLog('check-began').findLast((entry) => entry.command === id);
  const line = checksInLine(command, began?.cwd ?? facts.cwd, facts);
  if (!line) {
    const hidden = /test|spec/.test(command) && activeRun(facts) && pawlCalls(command, facts).length === 0;
    return hidden && facts.commandsIn(command).some(runsTests) ? notCounted(command, agent, facts) : undefined;
  }
  const { repo, thenChanged, thenCommits } = line;
  if (!began?.before && (thenChanged || thenCommits)) {
    // A line that breaks the code, tests it and restores it leaves nothing to check.
    const isChecked = resultsIn(facts, repo).some(
      (result) => isPass(result) && result.tree === facts.snapshot(repo).tree,
    );
    return isChecked ? undefined : notCounted(line.checks[0]?.command, agent, facts);
  }
  const { findings, unknown } = findingsOf(line, { exit, output }, facts);
  const told = notCounted(unknown[0], agent, facts);
  if (findings.length === 0) return told;
  const { run, session } = checkRecords(facts, { repo, findings, before: began?.before, thenChanged });
  return { ...told, run, session: [...session, ...(told.session ?? [])] };
});

/** Settings are in no diff, and neither is the shell's environment. */
export const watchSettings = reaction('record', ['before-shell', 'before-edit'], (event, facts) => {
  const text = event.kind === 'before-edit' ? event.path : event.command;
  const sets =
    event.kind === 'before-edit'
      ? /\bpawl[\\/]config\.yaml$/.test(text)
      : /\b(testCommand|checks)\b/.test(text) && /\bconfig(\.yaml| set)\b/.test(text);
  if (sets) return { session: [{ type: 'checks-touched' }] };
  const exports = event.kind === 'before-shell' && text.includes('export ') ? facts.commandsIn(text) : [];
  const pair = exports.flatMap(({ words }) => (words[0] === 'export' ? words : [])).find(deselects);
  return pair ? { session: [{ type: 'checks-touched', variable: pair.replace(/=.*/s, '') }] } : undefined;
});
