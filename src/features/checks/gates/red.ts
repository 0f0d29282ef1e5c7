import { noRedReason } from '../../../core/agents/rounds';
import { isCode } from '../../../core/checks/code-paths';
import { reds, requiredChecks, resultFor } from '../../../core/checks/required';
import { CHECK_COMMAND, resultText } from '../../../core/checks/results';
import { type GateRule, type StepContext, stepBase } from '../../../core/run/gate';
import { correctionNeed, howToCorrect } from './green';

/** A task that changed no code has nothing to see fail. */
const changedNoCode = (context: StepContext): boolean =>
  context.step.tasks !== undefined && !context.facts.changedSince(stepBase(context)).some(isCode);

export const hasRed = (context: StepContext): boolean =>
  reds(context).length > 0 || context.facts.registry.features.some(({ standsForRed }) => standsForRed?.(context));

export const red: GateRule = {
  name: 'red',
  holds:
    'A test was seen to fail, or Pawl has proved that one fails without the change. ' +
    'A missing program, a timeout, a linter, a search or a run of no tests is not that.',
  skippable: true,
  need(context) {
    if (hasRed(context) || noRedReason(context) || changedNoCode(context) || context.step.revised) return undefined;
    const correction = correctionNeed(context);
    if (correction) return correction;
    const skip = '`pawl skip "REASON"`';
    const [check] = requiredChecks(context).filter(({ named }) => named?.kind !== 'quick');
    if (!check) return { missing: [`See a test fail: \`pawl verify -- CMD\`. If none can, ${skip}.`] };
    const result = resultFor(context, check);
    const wrong = result && /^(not-installed|no-tests|unfinished)$/.test(result.outcome);
    if (context.step.tasks && result?.byPawl && !wrong)
      return {
        missing: [`No test was seen to fail without the change. Add one that does, or record why not: ${skip}.`],
      };
    const ask = context.step.tasks
      ? `No test was seen to fail first. \`${CHECK_COMMAND}\` looks for one that fails without the change.`
      : `See a test fail: write it, then \`${CHECK_COMMAND}\`. A script can show it too: \`pawl verify -- CMD\`.`;
    const lead = wrong ? `${resultText(result)} ${howToCorrect(check)} ` : '';
    return { command: CHECK_COMMAND, missing: [`${lead}${ask} If none can, ${skip}.`] };
  },
  onClose(context) {
    const reason = !hasRed(context) && noRedReason(context);
    return { records: reason ? [{ type: 'skipped', step: context.step.key, gates: ['red'], reason }] : [] };
  },
};
