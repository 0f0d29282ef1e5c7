import { type Assignment, assignmentAt } from '../../../core/agents/dispatch';
import type { Dispatch } from '../../../core/agents/fold';
import { implementersOf } from '../../../core/agents/rounds';
import type { HookEvent } from '../../../core/events/event';
import { type Decision, deny, reaction } from '../../../core/events/reaction';
import type { RunRecord } from '../../../core/ledger/schema';
import { activeRun, type Facts } from '../../../core/run/facts';
import type { Run } from '../../../core/run/fold';
import type { Position } from '../../../core/run/position';
import { viewOf, viewText } from '../../../core/run/view';
import { digest } from '../../../lib/text/digest';

/** The controller's call for one of Pawl's agents, and what the run wants at that moment. */
interface Request extends NonNullable<Position['current']> {
  readonly event: HookEvent<'before-agent'>;
  readonly run: Run;
  readonly facts: Facts;
  readonly assignment: Assignment | undefined;
}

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
  // Verifiers and the owners of units are no step of the run. See watch-errands.ts.
  if (brief === 'verify' || brief === 'unit') return undefined;
  if (brief) return brief === 'review' ? 'reviewer' : 'implementer';
  return (['reviewer', 'implementer'] as const).find((role) => type === facts.host.agentType(role));
}

const refuse = ({ facts }: Request, why = 'That is not the next step.'): Decision =>
  deny(`${why}\n${viewText(viewOf(facts.position(), facts), facts, false)}`);

function dispatched(
  { event, step, facts }: Request,
  sent: Pick<Dispatch, 'kind' | 'model' | 'prompt' | 'review'>,
): RunRecord[] {
  const { call, resumes } = event;
  return [
    { type: 'dispatched', call, step: step.key, ...sent, prompt: digest(sent.prompt), tree: facts.snapshot().tree },
    ...(resumes ? [{ type: 'linked', call, agent: resumes } as const] : []),
  ];
}

function admitReviewer(request: Request): Decision | undefined {
  const { event, run, need, assignment } = request;
  const briefed = event.prompt.includes(run.id);
  // A reviewer with a question of its own is welcome, and counts for nothing.
  if (!need.review || !assignment) return briefed || event.resumes ? refuse(request) : undefined;
  if (briefed && !event.prompt.includes(assignment.briefPath)) return refuse(request);
  const model = event.model || assignment.input.model;
  return {
    // The brief is all that a reviewer is told, so the controller cannot say what to overlook.
    agentInput: { ...assignment.input, model },
    run: dispatched(request, { kind: need.kind, review: need.review, model, prompt: '' }),
  };
}

/** Pawl asked for no implementer. One that was stuck goes again only with another prompt or model. */
function admitUnasked(request: Request, last: Dispatch | undefined): Decision {
  const { event, need } = request;
  const stuck = last?.report?.status === 'BLOCKED' || last?.report?.status === 'NEEDS_CONTEXT';
  const model = event.model || (last?.model ?? '');
  if (stuck && digest(event.prompt) === last.prompt && model === last.model) return refuse(request);
  return { run: dispatched(request, { kind: need.kind === 'check' ? 'fix' : need.kind, model, prompt: event.prompt }) };
}

function admitImplementer(request: Request): Decision | undefined {
  const { event, run, step, need, unmet, assignment } = request;
  if (!step.implementer) return event.prompt.includes(run.id) ? refuse(request) : undefined;
  if (need.review || need.kind === 'ruling' || need.user || unmet.length === 0) return refuse(request);
  const last = implementersOf(request).findLast(({ report }) => report);
  if (!assignment) return admitUnasked(request, last);
  if (event.resumes && assignment.resume !== event.resumes) return refuse(request, 'This needs a fresh implementer.');
  // The controller may choose a model, but not stay on one that Pawl has moved up from.
  const model = event.model && event.model !== last?.model ? event.model : assignment.input.model;
  const prompt = event.prompt.includes(assignment.briefPath)
    ? event.prompt
    : `${assignment.input.prompt}\n\n${event.prompt}`;
  return { agentInput: { model, prompt }, run: dispatched(request, { kind: need.kind, model, prompt }) };
}

export const beforeAgent = reaction('record', ['before-agent'], (event, facts) => {
  const run = activeRun(facts);
  const role = run && roleOf(event, run, facts);
  const position = role && facts.position();
  if (!role || !position?.current) return undefined;
  if (event.agent) {
    const briefed = event.prompt.includes(run.id) || event.resumes !== undefined;
    return briefed ? deny('Only the top-level agent dispatches. Finish your own brief and report.') : undefined;
  }
  const request = { ...position.current, event, run: position.run, facts, assignment: assignmentAt(position, facts) };
  return role === 'reviewer' ? admitReviewer(request) : admitImplementer(request);
});
