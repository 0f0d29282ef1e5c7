import {
  implementersOf,
  inFlight,
  partsLeft,
  reviewersOf,
  ruledAway,
  standingFailures,
  verdictsOf,
} from '../../../core/agents/rounds';
import type { Review } from '../../../core/ledger/parts';
import { type GateRule, onlyChecked, type StepContext } from '../../../core/run/gate';
import { builtElsewhere } from './work';

/** The trees that a spec pass covers: its own, and those that the quality reviewer's fix rounds made from it. */
function coveredBySpecPass(context: StepContext, passed: string): Set<string> {
  const trees = new Set([passed]);
  const failed = new Set(
    verdictsOf(context).flatMap(({ review, pass, tree }) => (review === 'quality' && !pass ? [tree] : [])),
  );
  for (const { kind, tree, report } of implementersOf(context)) {
    const continuesFix = tree !== passed || failed.has(tree);
    if (kind === 'fix' && report && trees.has(tree) && continuesFix) trees.add(report.tree);
  }
  return trees;
}

/** Every share of the code on `tree` has a pass, or failed and was ruled on once the fix rounds were used up. */
function isSettled(context: StepContext, review: Review, tree: string): boolean {
  const failures = standingFailures(context, tree).filter((verdict) => verdict.review === review);
  const ruled = ruledAway(context, failures) ? failures.map(({ part }) => part?.n ?? 1) : [];
  return partsLeft(context, review, tree).every((n) => ruled.includes(n));
}

/** A member on another model may yet fail it. A second dispatch on the same model replaces one that died. */
function panelStillOut(context: StepContext, review: Review, tree: string): boolean {
  const asked = reviewersOf(context, review, tree);
  const heard = new Set(asked.flatMap(({ model, report }) => (report ? [model] : [])));
  return heard.size > 0 && asked.some((dispatch) => inFlight(context, dispatch) && !heard.has(dispatch.model));
}

function whyNone(context: StepContext, review: Review, tree: string): string {
  const asked = context.run.dispatches.filter(
    (dispatch) => dispatch.review === review && dispatch.step === context.step.key,
  );
  const latest = asked.findLast(({ agent }) => agent);
  const left = latest?.part && latest.tree === tree ? partsLeft(context, review, tree) : [];
  if (left.length > 0)
    return `The change is split among ${latest?.part?.of} reviewers. No pass is on record for part ${left.join(', ')}.`;
  if (latest && latest.tree !== tree) {
    const underReview = !latest.report || latest.report.tree !== latest.tree;
    if (underReview || latest.report?.pass)
      return `The code changed ${underReview ? 'under' : 'after'} review, so that verdict is stale.`;
  } else if (latest && inFlight(context, latest)) return 'The reviewer is running: wait for it. If it died:';
  else if (latest?.report && latest.report.pass === undefined)
    return `The reviewer gave no verdict${latest.mustRead ? ', or no sign that it had read its brief' : ''}.`;
  return `No ${review} review of this code is on record.`;
}

export const review: GateRule = {
  name: 'review',
  holds: 'A reviewer who is not the author passed the current tree.',
  last: true,
  need(context, { args }) {
    if (onlyChecked(context) || builtElsewhere(context)) return undefined;
    const which = args[0] as Review;
    const { step, facts } = context;
    const { tree } = facts.snapshot();
    const covers = (passed: string): boolean =>
      which === 'spec' ? coveredBySpecPass(context, passed).has(tree) : passed === tree;
    const trees = new Set(verdictsOf(context).flatMap((verdict) => (verdict.review === which ? [verdict.tree] : [])));
    const passed = [...trees].some((each) => covers(each) && isSettled(context, which, each));
    if (passed && !panelStillOut(context, which, tree)) return undefined;
    const kind = step.kind === 'step' ? 'review' : (`${which}-review` as const);
    const running = reviewersOf(context, which, tree)
      .slice(-1)
      .some((call) => !call.part && inFlight(context, call));
    const unseen = !facts.host.can.showAgentResults && facts.host.can.addContext;
    const direct = unseen ? ' Better: `pawl drive --review` runs it, so that Pawl sees the verdict itself.' : '';
    return {
      kind,
      review: which,
      ...(running && { running }),
      missing: [`${whyNone(context, which, tree)} Dispatch the reviewer.${direct}`],
    };
  },
};
