import { commandFor, resultNow } from '../../../core/checks/required';
import { type CheckResult, failedProperly, resultsOf } from '../../../core/checks/results';
import { stepWith } from '../../../core/run/fold';
import type { GateRule, Need, StepContext } from '../../../core/run/gate';
import { count, fewOf, oneLine } from '../../../lib/text/excerpt';
import { type Contract, contractOf, permissionText, unapprovedPermissions } from '../contract';
import { tampering } from '../frozen-paths';
import { closingRound, KEEP, plateau, roundBase, UNDO } from '../progress';

/** Tests can also be lost from a source file or through a runner's settings, which no frozen path would show. */
function lostTests({ run }: StepContext, key: string, { tests }: CheckResult): number {
  const first = resultsOf(run).find((result) => result.keys[0] === key && result.tests)?.tests;
  // A file that cannot load counts as one failure, so the first count is never too high.
  return first && tests ? first.passed + first.failed - tests.passed : 0;
}

function unmet(context: StepContext, condition: Contract['until'][number]): Need | undefined {
  const { run, facts } = context;
  const result = resultNow(context, condition.key);
  const lost = result?.exit === 0 ? lostTests(context, condition.key, result) : 0;
  if (lost > 0) {
    const fewer = `\`${oneLine(condition.command, 400)}\` passes, but runs ${count(lost, 'test')} fewer than it did at first.`;
    const way = 'Put back what was deleted, skipped or left out. If that is right, the user can `/pawl:waive REASON`.';
    return { missing: [`${fewer} ${way}`] };
  }
  if (result?.exit === 0 && !result.rewrote) return undefined;
  const command = commandFor({ ...condition, expect: 'pass' }, facts, run.root);
  const shown = `\`${oneLine(command, 400)}\``;
  if (!result || result.exit === 0) return { command, missing: [`Check the finish condition on this code: ${shown}.`] };
  const next =
    roundBase(run).tree === facts.snapshot().tree
      ? 'Make one change, and run it again.'
      : `If this change brought it closer, ${KEEP}; if not, ${UNDO}.`;
  return { command, missing: [`${shown} does not pass yet (exit ${result.exit}). ${next}`] };
}

/** A condition that held before any work, and was never seen to fail, says nothing of the goal. */
function heldAllAlong({ run }: StepContext, { until }: Contract): boolean {
  const results = resultsOf(run).filter(({ keys }) => until.some(({ key }) => keys.includes(key)));
  const passedAtFirst = ({ key }: { key: string }): boolean =>
    results.some(({ keys, tree }) => keys.includes(key) && tree === run.start.base.tree);
  return !results.some(failedProperly) && until.every(passedAtFirst);
}

export const condition: GateRule = {
  name: 'condition',
  holds:
    "Every command of the contract's finish condition passed on the current tree, no test behind it was lost, and nothing frozen has changed.",
  need(context) {
    const { run, facts } = context;
    const contract = contractOf(run);
    if (!contract) return { missing: ['Set the finish condition: `pawl contract --until "CHECK" --way-out "…"`.'] };
    const tampered = tampering(context, contract.until);
    if (tampered) return { missing: [tampered], alone: true };
    const [first] = contract.until.flatMap((each) => unmet(context, each) ?? []);
    if (first) return { ...first, missing: [...first.missing, ...plateau(run, facts)], alone: true };
    if (!heldAllAlong(context, contract)) return undefined;
    const way =
      'Add a check that fails today: `pawl contract --until "CHECK"`. If the goal is already met, `pawl abandon "WHY"`.';
    return { missing: [`The condition passed before any work, so it cannot show the goal. ${way}`], alone: true };
  },
  onClose(context) {
    const commands = contractOf(context.run)?.until.map(({ command }) => command) ?? [];
    return { records: closingRound(context, `Passed: ${fewOf(commands)}`) };
  },
};

export const contract: GateRule = {
  name: 'contract',
  holds:
    'The terms of an unattended run were set with `pawl contract`. If they ask for permissions and the user is there, ' +
    'the user approved them.',
  need({ run, facts }) {
    if (!contractOf(run)) {
      const terms = `${stepWith(run, 'condition') ? '--until "CHECK" ' : ''}--way-out "WHEN TO GIVE UP"`;
      return { missing: [`Set the terms: \`pawl contract ${terms} [--allow "ACTION TARGET"]\`.`] };
    }
    if (unapprovedPermissions(run).length === 0 || !facts.attended()) return undefined;
    const ask =
      'Run `pawl approve`, which asks them; or they can type `/pawl:approve`. To go on without: `pawl contract --allow none`.';
    return { kind: 'approval', user: true, missing: [`The user must approve the contract's permissions. ${ask}`] };
  },
  onClose: ({ run, step }) => ({
    records: unapprovedPermissions(run).map((permission) => ({
      type: 'parked',
      step: step.key,
      question: `May the run ${permissionText(permission)}?`,
      options: [`Allow it: /pawl:grant ${permissionText(permission)}`, 'Go on without'],
      fallback: 'Go on without',
    })),
  }),
};
