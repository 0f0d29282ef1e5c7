import { readReport } from '../../core/agents/agent-report';
import { type Assignment, assignmentAt } from '../../core/agents/dispatch';
import { boundAt, verdictsOf } from '../../core/agents/rounds';
import { markOf } from '../../core/checks/check-record';
import type { RunRecord } from '../../core/ledger/schema';
import type { CurrentStep, Facts } from '../../core/run/facts';
import { entriesOf } from '../../core/run/fold';
import { digest } from '../../lib/text/digest';
import { reviewerBriefs } from './reviewer-brief';
import { implementerBrief, reviewSubject } from './run-briefs';

type Dispatched = Extract<RunRecord, { type: 'dispatched' }>;

/** A call that the current step needs, ready to be made. */
export interface PendingCall extends Assignment {
  /** Everything that the agent is told, beside its role's text in `agents/`. */
  readonly brief: string;
  /** What to record when it is made, with the call's id and model. */
  readonly record: Omit<Dispatched, 'call' | 'model'>;
}

const MAX_COVERED_PATHS = 1000;

/** One call, or one for each share of a large change that has no pass yet. */
export function pendingCalls(context: CurrentStep): PendingCall[] {
  const { run, need, facts } = context;
  const assignment = assignmentAt({ run, current: context }, facts);
  if (!assignment) return [];
  const snapshot = facts.snapshot();
  const { review, kind } = need;
  const record = { type: 'dispatched', step: context.step.key, kind, prompt: '', tree: snapshot.tree } as const;
  if (!review) return [{ ...assignment, record, brief: implementerBrief(context, need) }];
  const subject = reviewSubject(context, review);
  const { texts, unshown } = reviewerBriefs(subject, facts);
  const covers = { root: subject.root, mark: markOf(snapshot), paths: subject.paths.slice(0, MAX_COVERED_PATHS) };
  const passed = verdictsOf(context).flatMap(({ pass, tree, part, ...each }) =>
    pass && tree === snapshot.tree && each.review === review && part?.of === texts.length ? [part.n] : [],
  );
  const shown = { review, covers, unshown: unshown[0] ? unshown.slice(0, MAX_COVERED_PATHS) : undefined };
  return texts.flatMap((brief, index) => {
    const [n, of] = [index + 1, texts.length];
    const own = passed.includes(n) ? undefined : assignmentAt({ run, current: context }, facts, n);
    return own ? { ...own, brief, record: { ...record, ...shown, part: of > 1 ? { n, of } : undefined } } : [];
  });
}

/** Only a reviewer who has read its brief to the end knows this. */
export const receiptOf = (path: string, tree: string): string => digest(`${path} ${tree}`).slice(0, 8);

export const askForReceipt = (code: string): string =>
  `\n## Show that you read this\n\nPut the line \`BRIEF: ${code}\` in your report.\n`;

/** The brief, with what an agent on this host must do to be heard. */
export function briefOnHost(call: PendingCall, { run, facts }: CurrentStep): string {
  if (call.role !== 'reviewer') return call.brief;
  const last = entriesOf(run, 'reported').findLast(({ seq }) => seq > boundAt(run));
  const reportsShow = facts.host.can.showAgentResults || (last?.status ?? last?.pass) !== undefined;
  const recording = `\n## Record your verdict\n\nRun \`pawl verdict --run ${run.id} pass\`. For a failure, put \`fail "[important] path:line text"\` in place of \`pass\`, with one argument per finding.\n`;
  const receipt = askForReceipt(receiptOf(call.briefPath, call.record.tree));
  return (
    call.brief + (reportsShow ? '' : facts.host.localise(recording)) + (facts.host.can.rewriteInput ? '' : receipt)
  );
}

/**
 * The records of a call that Pawl made itself, with no host event. `agent` is any id that no other call of the run has.
 * `facts` must be fresh, since a verdict counts only for the code as it was handed over.
 */
export function callMade(
  { record }: PendingCall,
  { agent, model, message, ...usage }: { agent: string; model: string; message: string; tokens?: number; ms: number },
  facts: Facts,
): RunRecord[] {
  const { tree, head } = facts.snapshot();
  return [
    { ...record, call: agent, agent, model },
    { type: 'reported', agent, ...readReport(message), tree, head },
    { type: 'linked', call: agent, agent, ...usage },
  ];
}
