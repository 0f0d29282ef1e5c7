import type { Review, ReviewFinding } from '../ledger/schema';
import { entriesOf, lastOf, type Run } from '../run/fold';
import { answeredSince, isWaived, type StepContext } from '../run/gate';
import { blocks } from './agent-report';
import type { AgentCall, Verdict } from './fold';

export const MAX_FIX_ROUNDS = 5;
/** From this round on, a fresh implementer on the strongest model takes over. */
export const FRESH_FROM_ROUND = 4;

/** A task's verdicts belong to its step. A final one covers the whole run, whichever step asked for it. */
export function verdictsOf(context: StepContext): Verdict[] {
  const final = context.step.gates.some(({ name, args }) => name === 'review' && args[0] === 'final');
  return context.run.verdicts.filter(({ step, review }) => (final ? review === 'final' : step === context.step.key));
}

export const implementersOf = ({ run, step }: StepContext): AgentCall[] =>
  run.dispatches.filter((dispatch) => dispatch.step === step.key && !dispatch.review && !dispatch.subject);

/** Why no test can be seen to fail, as the step's implementers last reported it. */
export const noRedReason = (context: StepContext): string | undefined =>
  implementersOf(context).findLast(({ report }) => report?.noRed)?.report?.noRed;

export const isDone = ({ report }: AgentCall): boolean => report?.status?.startsWith('DONE') ?? false;

/** The record at which the present session took the run. Agents from before it are gone. */
export const boundAt = (run: Run): number => lastOf(run, 'bound')?.seq ?? 0;

/** Started and not heard from. */
export const inFlight = ({ run }: StepContext, { agent, report, seq }: AgentCall): boolean =>
  agent !== undefined && !report && seq > boundAt(run);

/** Whether a failed verdict was disputed without a change, which earns one new look at the same code. */
function disputed(context: StepContext, { seq }: Verdict): number | undefined {
  const since = context.step.implementer
    ? implementersOf(context).filter((fix) => fix.seq > seq && fix.report?.status === 'DONE_WITH_CONCERNS')
    : entriesOf(context.run, 'noted').filter((note) => note.seq > seq);
  return since[0]?.seq;
}

/** The failed verdicts on `tree` that still stand. Asking another reviewer does not undo one. */
export function standingFailures(context: StepContext, tree: string): Verdict[] {
  const afterLastRound = failedReviews(context)[MAX_FIX_ROUNDS]?.seq ?? Number.POSITIVE_INFINITY;
  return verdictsOf(context).filter(
    (verdict) =>
      !verdict.pass &&
      verdict.tree === tree &&
      !isWaived(context, `review ${verdict.review}`) &&
      (verdict.seq >= afterLastRound || disputed(context, verdict) === undefined),
  );
}

/** One failure per round: a panel that fails the same code together counts once. */
export function failedReviews(context: StepContext): Verdict[] {
  return verdictsOf(context)
    .filter(({ pass }) => !pass)
    .filter((verdict, n, all) => {
      const previous = all[n - 1];
      return previous?.tree !== verdict.tree || (disputed(context, previous) ?? verdict.seq) < verdict.seq;
    });
}

/** Fix rounds that are over. A fix that changed nothing has used its round too. */
export function roundsUsed(context: StepContext): number {
  const fixes = implementersOf(context).filter(
    (dispatch) => dispatch.kind === 'fix' && (isDone(dispatch) || dispatch.report?.unseen),
  );
  return Math.max(fixes.length, failedReviews(context).length - 1);
}

export function openFindings(verdicts: readonly Pick<Verdict, 'findings'>[]): ReviewFinding[] {
  const all = verdicts.flatMap(({ findings }) => findings);
  const blocking = all.filter(blocks);
  return blocking.length > 0 ? blocking : all;
}

export const findingText = ({ severity, text }: ReviewFinding): string => `[${severity}] ${text}`;

/** A line for each open finding, or the reports themselves where they list none. */
export const findingsOf = (verdicts: readonly Pick<Verdict, 'findings' | 'text'>[]): string[] =>
  openFindings(verdicts).length > 0 ? openFindings(verdicts).map(findingText) : verdicts.map(({ text }) => text);

/** At the cap, how many of the open findings still lack a ruling. */
export function unruled(context: StepContext, failures: readonly Verdict[]): number {
  const since = failures[0]?.seq ?? 0;
  const rulings = entriesOf(context.run, 'ruling').filter(({ seq, byPawl }) => seq > since && !byPawl);
  return Math.max(1, openFindings(failures).length) - rulings.length;
}

/** Once the fix rounds are used up, a ruling on each open finding lets the run go on, with a caveat. */
export const ruledAway = (context: StepContext, failures: readonly Verdict[]): boolean =>
  failures.length > 0 && roundsUsed(context) >= MAX_FIX_ROUNDS && unruled(context, failures) <= 0;

export const concernsOpen = (context: StepContext, { report }: AgentCall): boolean =>
  report?.status === 'DONE_WITH_CONCERNS' && !answeredSince(context, report.seq);

/** The calls for one review of this code. */
export const reviewersOf = ({ run, step }: StepContext, review: Review, tree: string): AgentCall[] =>
  run.dispatches.filter((call) => call.step === step.key && call.review === review && call.tree === tree);

/** The shares of a change that nobody has passed on `tree`. A change that was not split is the one share, 1. */
export function partsLeft(context: StepContext, review: Review, tree: string): number[] {
  const passes = verdictsOf(context).filter((each) => each.review === review && each.pass && each.tree === tree);
  if (passes.some(({ part }) => !part)) return [];
  const length = [...passes, ...reviewersOf(context, review, tree)].at(-1)?.part?.of ?? 1;
  return Array.from({ length }, (_, n) => n + 1).filter((n) => !passes.some(({ part }) => part?.n === n));
}
