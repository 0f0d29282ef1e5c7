import { readReport } from '../../../core/agents/agent-report';
import type { Dispatch } from '../../../core/agents/fold';
import { reaction } from '../../../core/events/reaction';
import type { RunRecord } from '../../../core/ledger/schema';
import { CLOSING_KEY } from '../../../core/run/closing-step';
import { activeRun, type Facts } from '../../../core/run/facts';
import { type Run, withRecords } from '../../../core/run/fold';
import { locate } from '../../../core/run/position';

function reported(agent: string, message: string, facts: Facts): RunRecord {
  const { tree, head } = facts.snapshot();
  const unseen = message === '' && !facts.host.can.showAgentResults;
  return { type: 'reported', agent, ...readReport(message), ...(unseen && { unseen }), tree, head };
}

const silentSince = (run: Run, agent: string, dispatch: Dispatch): boolean =>
  !run.log
    .get('reported')
    ?.some((entry) => entry.type === 'reported' && entry.agent === agent && entry.seq > dispatch.seq);

/** An agent that runs out of turns fires no stop event, so its end is taken from the host's result, never as a verdict. */
export const afterAgent = reaction('record', ['after-agent', 'prompt'], (event, facts) => {
  const agent = event.kind === 'prompt' ? event.finished?.agent : event.started;
  const run = agent === undefined ? undefined : activeRun(facts);
  const dispatch = run?.dispatches.findLast((each) =>
    event.kind === 'prompt' ? each.agent === agent : each.call === event.call,
  );
  if (!run || !dispatch || agent === undefined) return undefined;
  const ended = event.kind === 'prompt' || event.ended;
  return {
    run: [
      ...(dispatch.agent ? [] : [{ type: 'linked', call: dispatch.call, agent } as const]),
      ...(ended && silentSince(run, agent, dispatch) ? [reported(agent, '', facts)] : []),
    ],
  };
});

export const agentStop = reaction('record', ['agent-stop'], ({ agent, report, continued }, facts) => {
  const run = agent?.type ? activeRun(facts) : undefined;
  if (!run || !agent) return undefined;
  // In the foreground the host has not yet said which call started this agent.
  const latest = run.dispatches.at(-1);
  const unlinked =
    latest && !latest.agent && agent.type === facts.host.agentType(latest.review ? 'reviewer' : 'implementer');
  const dispatch = run.dispatches.findLast((each) => each.agent === agent.id) ?? (unlinked ? latest : undefined);
  if (!dispatch && run.dispatches.slice(-10).every((each) => each.agent)) return undefined;
  const record = reported(agent.id, report, facts);
  if (!dispatch || continued || record.type !== 'reported') return { run: [record] };
  const after = withRecords(run, [{ type: 'linked', call: dispatch.call, agent: agent.id }, record]);
  const hold = dispatch.review
    ? record.pass === undefined && 'End with one line, `VERDICT: pass` or `VERDICT: fail`, after any findings.'
    : record.status === undefined
      ? 'End with one line: `STATUS: DONE`, or DONE_WITH_CONCERNS, NEEDS_CONTEXT or BLOCKED.'
      : record.status === 'DONE' && stillMissing(after, dispatch, facts);
  return { run: [record], ...(hold && { hold }) };
});

/** What the implementer can still supply itself, which saves the controller a round. */
function stillMissing(run: Run, dispatch: Dispatch, facts: Facts): string | undefined {
  const { current } = locate(run, facts);
  const own =
    current?.step.key === dispatch.step &&
    current.unmet.every(({ name }) => ['red', 'green', 'committed', 'artifact'].includes(name));
  return own && !current.need.user ? `Not done yet. ${current.need.missing.join(' ')} Then report again.` : undefined;
}

/** A run ends at the first pass. A second reviewer of the same code who then fails it opens the run again. */
export const lateFailure = reaction('open', ['agent-stop'], ({ agent, report }, facts) => {
  const run = facts.run();
  const dispatch = run?.phase === 'complete' ? run.dispatches.findLast((each) => each.agent === agent?.id) : undefined;
  if (!run || dispatch?.review !== 'final' || dispatch.report || readReport(report).pass !== false) return undefined;
  const bound = { type: 'bound', host: run.host, ...(run.session && { session: run.session }) } as const;
  return { run: [bound, { type: 'reopened', step: CLOSING_KEY }] };
});
