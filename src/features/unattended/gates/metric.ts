import { CHECK_COMMAND } from '../../../core/checks/results';
import { entriesOf } from '../../../core/run/fold';
import type { GateRule, StepContext } from '../../../core/run/gate';
import { count } from '../../../lib/text/excerpt';
import { tampering } from '../frozen-paths';
import {
  figureOf,
  findingAt,
  type Harness,
  harnessOf,
  measurementsOf,
  meetsTarget,
  samplesAt,
  shown,
  startedOnTarget,
} from '../metric';
import { closingRound, KEEP, plateau, roundBase, UNDO } from '../progress';

/** What the measured code still lacks. */
function shortfall({ run, facts }: StepContext, harness: Harness, toTarget: boolean): string | undefined {
  const figureAt = (tree = '') => figureOf(samplesAt(run, tree));
  const [baseline, ...wins] = measurementsOf(run, 'baseline', 'accepted').map(({ mark }) => mark.tree);
  const now = figureAt(facts.snapshot().tree);
  const best = figureAt(wins.at(-1) ?? baseline);
  // Once the work is in review, a fix need not win again. It must not give the gain back.
  const inReview = run.steps.some(
    ({ key, gates }) =>
      run.closed.has(key) && gates.some(({ name, args }) => name === 'metric' && args[0] !== 'baseline'),
  );
  const holds =
    wins.at(-1) === facts.snapshot().tree || (inReview && findingAt(run, harness, facts.snapshot().tree) !== 'worse');
  if (!holds && !(toTarget && startedOnTarget(run, harness)))
    return `The best is ${shown(best.median)}, and this code has not beaten it.`;
  if (!toTarget) return undefined;
  if (!meetsTarget(harness, now)) return `At ${shown(now.median)}; the target is ${harness.target}.`;
  const tried = new Set(measurementsOf(run, 'accepted', 'rejected').map(({ mark }) => mark.tree));
  const left = harness.attempts - tried.size + Number(tried.has(baseline ?? ''));
  return left > 0 ? `${count(left, 'more attempt')} to make.` : undefined;
}

export const metric: GateRule = {
  name: 'metric',
  holds:
    'The frozen harness showed the current tree to beat the best so far by more than the noise, with the tests green. ' +
    '`metric baseline`: a harness is set and measured. `metric target`: the target and the least number of attempts are reached too.',
  need(context, { args: [kind] }) {
    const { run, facts } = context;
    const harness = harnessOf(run);
    if (!harness)
      return { missing: ['Name the harness: `pawl metric "COMMAND" --lower|--higher [--target N] --freeze PATH`.'] };
    const tampered = tampering(context, [harness]);
    if (tampered) return { missing: [tampered], alone: true };
    const hasBaseline = measurementsOf(run, 'baseline').length > 0;
    if (hasBaseline && kind === 'baseline') return undefined;
    const { tree } = facts.snapshot();
    const latest = entriesOf(run, 'measured').findLast(({ mark }) => mark.tree === tree);
    const measure = `\`${CHECK_COMMAND}\``;
    const changed = hasBaseline && roundBase(run).tree !== tree;
    if (!latest || latest.outcome === 'failed') {
      const what = latest
        ? `Mend it${changed ? `, or ${UNDO}` : ''}. Then measure`
        : `Measure ${hasBaseline ? 'this code' : 'the baseline'}`;
      return { code: 'not-measured', command: CHECK_COMMAND, missing: [`${what}: ${measure}.`], alone: true };
    }
    const lack = shortfall(context, harness, kind === 'target');
    if (!lack) return undefined;
    const next = !changed
      ? `Make one change, then ${measure} measures it.`
      : `Now ${latest.outcome === 'accepted' ? KEEP : UNDO}.`;
    return { missing: [`${lack} ${next}`, ...plateau(run, facts)], alone: true };
  },
  onClose(context, { args: [kind] }) {
    const evidence = entriesOf(context.run, 'measured').at(-1)?.summary ?? '';
    return { records: kind === 'baseline' ? [] : closingRound(context, evidence) };
  },
};
