import type { RunRecord } from '../../ledger/schema';
import { readReport } from '../../review/agent-report';
import { CLOSING_KEY } from '../../run/closing-step';
import { assignmentAt } from '../../run/dispatch';
import { activeRun, type Facts } from '../../run/facts';
import { type Dispatch, type Run, withRecords } from '../../run/fold';
import { locate } from '../../run/position';
import { implementersOf } from '../../run/rounds';
import { viewOf, viewText } from '../../run/view';
import { digest } from '../../text/digest';
import type { HookEvent } from '../event';
import { type Decision, deny, reaction } from '../reaction';

/** Which of Pawl's agents a call is for, whatever type it names. */
function roleOf(
  { type, prompt, resumes }: HookEvent<'before-agent'>,
  run: Run,
  facts: Facts,
): 'reviewer' | 'implementer' | undefined {
  if (resumes) {
    const earlier = run.dispatches.findLast(({ agent }) => agent === resumes);
    return earlier && (earlier.review ? 'reviewer' : 'implementer');
  }
  const brief = prompt.includes(run.id) ? prompt.match(/-(implement|fix|review|verify|unit)\.md\b/)?.[1] : undefined;
  // Verifiers and the owners of units are no step of the run. See errands.ts.
  if (brief === 'verify' || brief === 'unit') return undefined;
  if (brief) return brief === 'review' ? 'reviewer' : 'implementer';
  return (['reviewer', 'implementer'] as const).find((role) => type === facts.host.agentType(role));
}

export const beforeAgent = reaction('record', ['before-agent'], (event, facts) => {
  const run = activeRun(facts);
  const role = run && roleOf(event, run, facts);
  const position = role && facts.position();
  if (!role || !position?.current) return undefined;
  const { step, need } = position.current;
  const briefed = event.prompt.includes(run.id) || event.resumes !== undefined;
  const notNow = (): Decision => deny(`That is not the next step.\n${viewText(viewOf(position, facts), facts, false)}`);
  if (event.agent)
    return briefed ? deny('Only the top-level agent dispatches. Finish your own brief and report.') : undefined;
  const assignment = assignmentAt(position, facts);
  const record = (model: string, prompt: string): RunRecord[] => [
    {
      ...{ type: 'dispatched', call: event.call, step: step.key, kind: need.kind, model },
      ...{
        prompt: digest(prompt),
        tree: facts.snapshot().tree,
        ...(role === 'reviewer' && need.review && { review: need.review }),
      },
    },
    ...(event.resumes ? [{ type: 'linked', call: event.call, agent: event.resumes } as const] : []),
  ];

  if (role === 'reviewer') {
    // A reviewer with a question of its own is welcome, and counts for nothing.
    if (!need.review || !assignment) return briefed ? notNow() : undefined;
    const model = event.model || assignment.input.model;
    if (event.prompt.includes(run.id) && !event.prompt.includes(assignment.briefPath)) return notNow();
    // The brief is all that a reviewer is told, so the controller cannot say what to overlook.
    return { agentInput: { ...assignment.input, model }, run: record(model, '') };
  }

  if (!step.implementer) return event.prompt.includes(run.id) ? notNow() : undefined;
  if (need.kind === 'ruling' || need.user || position.current.unmet.length === 0) return notNow();
  const last = implementersOf({ run: position.run, step, facts }).findLast(({ report }) => report);
  if (!assignment) {
    const stuck = last?.report?.status === 'BLOCKED' || last?.report?.status === 'NEEDS_CONTEXT';
    const same =
      digest(event.prompt) === last?.prompt && (event.resumes !== undefined || [last.model, ''].includes(event.model));
    if (need.review || (stuck && same)) return notNow();
    const kind = need.kind === 'check' ? 'fix' : need.kind;
    return {
      run: record(event.model || (last?.model ?? ''), event.prompt).map((each) =>
        each.type === 'dispatched' ? { ...each, kind } : each,
      ),
    };
  }
  if (need.review) return notNow();
  if (event.resumes && assignment.resume !== event.resumes)
    return deny(`This needs a fresh implementer.\n${viewText(viewOf(position, facts), facts, false)}`);
  const escalated = assignment.input.model !== last?.model && last !== undefined;
  const model =
    event.resumes || !event.model || (escalated && event.model === last.model) ? assignment.input.model : event.model;
  const prompt = event.prompt.includes(assignment.briefPath)
    ? event.prompt
    : `${assignment.input.prompt}\n\n${event.prompt}`;
  return { agentInput: { model, prompt }, run: record(model, prompt) };
});

function reported(agent: string, message: string, facts: Facts): RunRecord {
  const { tree, head } = facts.snapshot();
  const unseen = message === '' && !facts.host.observesAgents;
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
