import type { Gate } from '../../../core/ledger/parts';
import type { Facts } from '../../../core/run/facts';
import { type GateRule, inStep, type StepContext } from '../../../core/run/gate';
import { nobodyThere } from '../../../core/run/presence';
import { approvalDigest, stepDocument } from '../../../core/run/step-document';
import { oneLine } from '../../../lib/text/excerpt';
import { howToAsk } from '../asking';

function approved(context: StepContext): boolean {
  const digest = approvalDigest(context);
  return inStep(context, 'approved').some((approval) => approval.digest === digest);
}

export const mayBeRuled = (facts: Facts, { args }: Gate): boolean =>
  args[0] === 'design' && (nobodyThere(facts) || facts.settings().autonomy);

export const approval: GateRule = {
  name: 'approval',
  holds:
    "The user said yes after the step's document or note last changed. Until then, edits to code are refused, unless an earlier step builds. `approval design` becomes a logged ruling " +
    'when nobody is there to ask, or `autonomy` is on.',
  last: true,
  need(context, gate) {
    if (approved(context) || mayBeRuled(context.facts, gate)) return undefined;
    const what = oneLine(stepDocument(context) ?? 'this');
    const voided = inStep(context, 'approved').length > 0 ? 'It changed after the yes. ' : '';
    return {
      kind: 'approval',
      user: true,
      missing: [`${voided}The user must approve ${what}. ${howToAsk(context.facts)}`],
    };
  },
  onClose(context) {
    const { step } = context;
    const path = stepDocument(context);
    if (approved(context)) return path ? { approved: { path, digest: approvalDigest(context) } } : undefined;
    const ruling = {
      decision: `Went on without the user's approval: ${step.title}`,
      why: 'Nobody was there to ask, or autonomy is on.',
      cost: 'The work may follow a design that the user would have changed.',
      evidence: path ?? inStep(context, 'noted').at(-1)?.text ?? '',
    };
    return { records: [{ type: 'ruling', step: step.key, byPawl: true, ...ruling }] };
  },
};
