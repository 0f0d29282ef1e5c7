import {
  findingsOf,
  implementersOf,
  inFlight,
  MAX_FIX_ROUNDS,
  partsLeft,
  reviewersOf,
  roundsUsed,
  ruledAway,
  standingFailures,
  unruled,
  verdictsOf,
} from '../../../core/agents/rounds';
import type { Review } from '../../../core/ledger/schema';
import { type GateRule, onlyChecked, type StepContext } from '../../../core/run/gate';
import { unique } from '../../../lib/list';
import { asData, count } from '../../../lib/text/excerpt';
import { builtElsewhere } from './work';

/** No failed review stands against the current code. */
export const repair: GateRule = {
  name: 'repair',
  need(context) {
    const failures = standingFailures(context, context.facts.snapshot().tree);
    const [first] = failures;
    if (!first || ruledAway(context, failures)) return undefined;
    const failed = `The ${first.review} review failed`;
    const shared = { alone: true, waives: `review ${first.review}` };
    const round = roundsUsed(context) + 1;
    if (round <= MAX_FIX_ROUNDS) {
      const how = context.step.implementer
        ? 'Dispatch the fix.'
        : 'Fix each finding and run the check. If the findings are wrong, say why: `pawl done "EVIDENCE"`.';
      const missing = [`${failed} (fix round ${round} of ${MAX_FIX_ROUNDS}). ${how}`];
      return { ...shared, kind: 'fix', work: true, missing };
    }
    const left = unruled(context, failures);
    const findings = asData(findingsOf(failures).join('\n'), 1500);
    const decide = '`pawl decide "DECISION" --why "…" --cost "COST IF WRONG"`';
    const next = `Rule on ${count(left, 'open finding')}, each with ${decide}. The run then goes on, and the user is told. If later work rests on a finding, amend the task or ask the user.`;
    return { ...shared, kind: 'ruling', missing: [`${failed} after ${MAX_FIX_ROUNDS} fixes. ${next}\n${findings}`] };
  },
};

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
  const { run, step } = context;
  const latest = run.dispatches.findLast((call) => call.review === review && call.step === step.key && call.agent);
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
    const trees = unique(verdictsOf(context).flatMap((verdict) => (verdict.review === which ? [verdict.tree] : [])));
    const passed = trees.some((each) => covers(each) && isSettled(context, which, each));
    if (passed && !panelStillOut(context, which, tree)) return undefined;
    const kind = step.kind === 'step' ? 'review' : (`${which}-review` as const);
    const latest = reviewersOf(context, which, tree).at(-1);
    const running = latest && !latest.part && inFlight(context, latest);
    const unseen = !facts.host.can.showAgentResults && facts.host.can.addContext;
    const direct = unseen ? ' Better: `pawl drive --review` runs it, so that Pawl sees the verdict itself.' : '';
    const missing = [`${whyNone(context, which, tree)} Dispatch the reviewer.${direct}`];
    return { kind, review: which, ...(running && { running }), missing };
  },
};
