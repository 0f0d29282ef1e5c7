import { MAX_FIX_ROUNDS, roundsUsed } from '../../../core/agents/rounds';
import { commandFor, meets, requiredChecks, resultNow } from '../../../core/checks/required';
import type { Check } from '../../../core/ledger/parts';
import { entriesOf } from '../../../core/run/fold';
import { type GateRule, inStep, type Need, type StepContext } from '../../../core/run/gate';
import { oneLine } from '../../../lib/text/excerpt';

function unmet(context: StepContext, check: Check): Need | undefined {
  const { run, step, facts } = context;
  const result = resultNow(context, check.key);
  if (result && meets(check.expect, result) && !result.rewrote) return undefined;
  const command = commandFor(check, facts, run.root);
  const shown = `\`${oneLine(command, 400)}\``;
  if (!result || meets(check.expect, result)) {
    const swapped =
      check.command === run.start.test?.script ? ' The test script was changed, so the original must pass.' : '';
    const masked = command.includes('[redacted]') ? ' Take the redacted part from the plan or the settings.' : '';
    const why = result ? 'The check rewrote tracked files. Run it once more' : 'No passing check on this code. Run';
    return { missing: [`${why} ${shown}, with no pipe.${swapped}${masked}`], command };
  }
  const failed = `${shown} did not ${check.expect === 'nothing' ? 'come up empty' : check.expect} (exit ${result.exit}).`;
  if (!step.implementer) return { missing: [`${failed} Fix the cause and run it again.`], command };
  if (roundsUsed(context) >= MAX_FIX_ROUNDS) {
    const ways = 'Ask the user how to go on: mend it and run it again, `/pawl:waive REASON`, or `pawl abandon`.';
    return {
      missing: [`${failed} All ${MAX_FIX_ROUNDS} fix rounds are used. ${ways}`],
      kind: 'ruling',
      user: true,
      alone: true,
    };
  }
  const wrongCheck = 'If the check itself is wrong, the user can `/pawl:waive REASON`.';
  return {
    missing: [`${failed} ${wrongCheck}`],
    work: true,
    alone: true,
    ...(step.kind === 'check' && { kind: 'fix' }),
  };
}

/** After a skipped red, tests that passed all along say nothing of a playbook's step. */
function passesWithoutWork(context: StepContext): boolean {
  const { run, step, facts } = context;
  const redSkipped = entriesOf(run, 'skipped').some(({ gates }) => gates.includes('red'));
  const explained = entriesOf(run, 'noted').some(({ seq }) => seq > (entriesOf(run, 'skipped').at(-1)?.seq ?? 0));
  return step.kind === 'step' && redSkipped && !explained && facts.changedSince(run.start.base).length === 0;
}

export const green: GateRule = {
  name: 'green',
  holds: "The project's test command passed on the current tree, and so did the command that was red.",
  need(context) {
    const checks = requiredChecks(context);
    if (checks.length === 0 && context.step.kind === 'step' && inStep(context, 'noted').length === 0) {
      return {
        missing: [
          'This project has no test command, so the run can only end unverified. Go on with `pawl done "NOTE"`.',
        ],
      };
    }
    if (passesWithoutWork(context)) {
      return { missing: ['Nothing has changed yet. Make the change, or say why none is needed: `pawl done "NOTE"`.'] };
    }
    const needs = checks.flatMap((check) => unmet(context, check) ?? []);
    const [first] = needs.toSorted((a, b) => Number(b.alone ?? false) - Number(a.alone ?? false));
    return first && (first.alone ? first : { ...first, missing: needs.flatMap(({ missing }) => missing) });
  },
  onClose: (context) => ({ unchecked: requiredChecks(context).length === 0 }),
};
