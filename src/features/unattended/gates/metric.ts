import { CHECK_COMMAND } from '../../../core/checks/results';
import type { Gate } from '../../../core/ledger/schema';
import { lastOf } from '../../../core/run/fold';
import type { GateRule, StepContext } from '../../../core/run/gate';
import { count } from '../../../lib/text/excerpt';
import { tampering } from '../frozen-paths';
import {
  allSamples,
  baselineOf,
  bestOf,
  comparison,
  figureOf,
  type Harness,
  harnessOf,
  measuredAt,
  measurementsOf,
  meetsTarget,
  samplesAt,
  shown,
  startedOnTarget,
} from '../metric';
import { closingRound, KEEP, plateau, roundBase, UNDO } from '../progress';

/** What the measured code still lacks. */
function shortfall({ run, facts }: StepContext, harness: Harness, toTarget: boolean): string | undefined {
  const { tree } = facts.snapshot();
  const best = bestOf(run);
  // Once the work is in review, a fix need not win again. It must not give the gain back.
  const judges = ({ name, args }: Gate): boolean => name === 'metric' && args[0] !== 'baseline';
  const inReview = run.steps.some(({ key, gates }) => run.closed.has(key) && gates.some(judges));
  const won = best?.outcome === 'accepted' && best.mark.tree === tree;
  const holds = won || (inReview && comparison(run, harness, tree).finding !== 'worse');
  if (!holds && !(toTarget && startedOnTarget(run, harness)))
    return `The best is ${shown(figureOf(allSamples(run, tree).best).median)}, and this code has not beaten it.`;
  if (!toTarget) return undefined;
  const now = figureOf(samplesAt(run, tree));
  if (!meetsTarget(harness, now)) return `At ${shown(now.median)}; the target is ${harness.target}.`;
  const tried = new Set(measurementsOf(run, 'accepted', 'rejected').map(({ mark }) => mark.tree));
  const left = harness.attempts - tried.size + Number(tried.has(baselineOf(run)?.mark.tree ?? ''));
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
    const hasBaseline = baselineOf(run) !== undefined;
    if (hasBaseline && kind === 'baseline') return undefined;
    const { tree } = facts.snapshot();
    const latest = measuredAt(run, tree);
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
    const evidence = lastOf(context.run, 'measured')?.summary ?? '';
    return { records: kind === 'baseline' ? [] : closingRound(context, evidence) };
  },
};
