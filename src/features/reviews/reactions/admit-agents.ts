import {
  type Assignment,
  assignmentAt,
  dispatchLine,
  pointerTo,
  type Role,
  wholeBrief,
} from '../../../core/agents/dispatch';
import { implementersOf } from '../../../core/agents/rounds';
import type { HookEvent } from '../../../core/events/event';
import { type Decision, deny, reaction } from '../../../core/events/reaction';
import { type PlacedCommand, pawlCalls, placedCommands } from '../../../core/events/shell-calls';
import type { RunRecord } from '../../../core/ledger/schema';
import { activeRun, type CurrentStep, currentStep, type Facts } from '../../../core/run/facts';
import { stepText } from '../../../core/run/view';
import { effectsOf } from '../../../lib/shell/effects';
import { digest } from '../../../lib/text/digest';
import { briefOnHost, type PendingCall, pendingCalls, receiptOf } from '../pending-call';

const READERS = ['reviewer', 'explorer'] as const;
const PAWL_READS = new Set(['show', 'status', 'lint', 'report', 'verify', 'check', 'verdict', 'guard', 'pr', 'unit']);

function changesCheckout(command: PlacedCommand, facts: Facts): boolean {
  const inside = (path: string): boolean =>
    facts.repo !== undefined && facts.repoAt(path)?.commonDir === facts.repo.commonDir;
  const { files, others, git = 'reads' } = effectsOf(command);
  return files.some(({ path }) => inside(path)) || ((others === 'yes' || git !== 'reads') && inside(command.folder));
}

/** Whatever gets past this makes the verdict stale, since the tree id changes. */
export const readOnlyReviewer = reaction('record', ['before-edit', 'before-shell'], (event, facts) => {
  if (!READERS.some((role) => event.agent?.type === facts.host.agentType(role))) return undefined;
  const changes =
    event.kind === 'before-edit' ||
    placedCommands(event.command, facts).some((command) => changesCheckout(command, facts)) ||
    pawlCalls(event.command, facts).some(
      ([name = '', ...args]) => !PAWL_READS.has(name) || args.some((arg) => /^--done(=|$)/.test(arg)),
    );
  const instead = 'Read with `git show REV:PATH` or `git diff`, and report what you found.';
  return changes ? deny(`A reviewer or explorer cannot change the checkout. ${instead}`) : undefined;
});

/** The controller's call for one of Pawl's agents, and what the run wants at that moment. */
interface Request extends CurrentStep {
  readonly event: HookEvent<'before-agent'>;
  readonly due: Assignment | undefined;
  readonly pending: readonly PendingCall[];
  /** The prompt points to the brief of one of the run's steps, which need not be the current one. */
  readonly briefed: boolean;
}

const STEP_BRIEF = /-(implement|fix|check|review)\.md\b/;

const refuse = ({ facts }: Request, why = 'That is not the next step.'): Decision =>
  deny(`${why}\n${stepText(facts, false)}`);

const made = ({ event }: Request, record: PendingCall['record'], model = ''): RunRecord[] => [
  { ...record, call: event.call, model, agent: event.resumes },
];

function admitReviewer(request: Request): Decision | undefined {
  const { event, need, pending, briefed, facts } = request;
  // A reviewer with a question of its own is welcome, and counts for nothing.
  if (!need.review) return briefed || event.resumes ? refuse(request) : undefined;
  const wanted = briefed ? event.prompt : (request.due?.briefPath ?? '');
  const call = pending.find(({ briefPath }) => wanted.includes(briefPath));
  if (!call || event.resumes) return refuse(request);
  const model = event.model || call.input.model;
  const others = call.part === 1 ? pending.filter((each) => each !== call) : [];
  const context = others.length > 0 && {
    context: `This change is split among several reviewers. Dispatch the others together:\n${others.map(({ input }) => dispatchLine(input, facts)).join('\n')}`,
  };
  // The brief is all that a reviewer is told, so the controller cannot say what to overlook.
  if (facts.host.can.rewriteInput) {
    const prompt = wholeBrief(call.briefPath, briefOnHost(call, request));
    const agentInput = { ...call.input, ...(model && { model }), prompt };
    return { ...context, agentInput, run: made(request, call.record, model) };
  }
  if (event.prompt.trim() !== call.input.prompt) return refuse(request, 'A reviewer is told only where its brief is.');
  const mustRead = { path: call.briefPath, code: receiptOf(call.briefPath, call.record.tree) };
  return { ...context, run: made(request, { ...call.record, mustRead }, model) };
}

function admitImplementer(request: Request): Decision | undefined {
  const { event, step, need, unmet, pending, briefed, facts } = request;
  if (!step.implementer) return briefed ? refuse(request) : undefined;
  if (need.review || need.kind === 'ruling' || need.user || unmet.length === 0) return refuse(request);
  const last = implementersOf(request).findLast(({ report }) => report);
  const [call] = pending;
  const prompt = digest(event.prompt);
  if (!call) {
    // Pawl asked for no implementer. One that was stuck goes again only with another prompt or model.
    const stuck = last?.report?.status === 'BLOCKED' || last?.report?.status === 'NEEDS_CONTEXT';
    const model = event.model || last?.model;
    // A prompt that the host does not show may well be another.
    if (stuck && event.prompt !== '' && prompt === last.prompt && model === last.model) return refuse(request);
    const kind = need.kind === 'check' ? 'fix' : need.kind;
    const { tree } = facts.snapshot();
    return { run: made(request, { type: 'dispatched', step: step.key, kind, prompt, tree }, model) };
  }
  if (event.resumes && call.resume !== event.resumes) return refuse(request, 'This needs a fresh implementer.');
  // The controller may choose a model, but not stay on one that Pawl has moved up from.
  const model = event.model && event.model !== last?.model ? event.model : call.input.model;
  const run = made(request, { ...call.record, prompt }, model);
  if (!facts.host.can.rewriteInput)
    return event.prompt.includes(call.briefPath) ? { run } : refuse(request, 'The prompt must point to the brief.');
  // A host may show the hook its own rewrite.
  const rewritten = event.prompt.startsWith(wholeBrief(call.briefPath, ''));
  const added = event.prompt.replace(pointerTo(call.briefPath), '').trim();
  const brief = added ? `${call.brief}\n## Also from the controller\n\n${added}\n` : call.brief;
  const whole = rewritten ? event.prompt : wholeBrief(call.briefPath, brief);
  return { agentInput: { description: call.input.description, ...(model && { model }), prompt: whole }, run };
}

export const beforeAgent = reaction('record', ['before-agent'], (event, facts) => {
  const run = activeRun(facts);
  if (!run) return undefined;
  const resumed = event.resumes ? run.dispatches.findLast(({ agent }) => agent === event.resumes) : undefined;
  const briefed = event.prompt.includes(run.id) && STEP_BRIEF.test(event.prompt);
  // Verifiers and the owners of units do no step's work, and are admitted where their briefs are made.
  if (event.resumes ? !resumed || resumed.subject : !briefed && event.prompt.includes(run.id)) return undefined;
  const named = (['reviewer', 'implementer'] as const).find((role) => event.type === facts.host.agentType(role));
  const current = briefed || named || resumed ? currentStep(facts) : undefined;
  if (!current || (event.agent && !briefed && !resumed)) return undefined;
  if (event.agent) return deny('Only the top-level agent dispatches. Finish your own brief and report.');
  // A brief decides the role, since any kind of agent can be handed one.
  const due = assignmentAt({ run: current.run, current }, facts);
  const byBrief = briefed && current.need.review ? 'reviewer' : due && event.prompt.includes(due.briefPath) && due.role;
  const role: Role | undefined = resumed ? (resumed.review ? 'reviewer' : 'implementer') : byBrief || named;
  const request = { ...current, event, due, pending: role === due?.role ? pendingCalls(current) : [], briefed };
  return role === 'reviewer' ? admitReviewer(request) : role ? admitImplementer(request) : refuse(request);
});
