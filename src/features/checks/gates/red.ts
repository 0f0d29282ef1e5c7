import { implementersOf } from '../../../core/agents/rounds';
import { isCode } from '../../../core/checks/code-paths';
import { commandFor, reds, requiredChecks } from '../../../core/checks/required';
import { type GateRule, onlyChecked, type StepContext, stepBase } from '../../../core/run/gate';

const reasonGiven = (context: StepContext): string | undefined =>
  implementersOf(context).findLast(({ report }) => report?.noRed)?.report?.noRed;

function onlyDocuments(context: StepContext): boolean {
  const changed = context.step.tasks ? context.facts.changedSince(stepBase(context)) : [];
  return changed.length > 0 && !changed.some(isCode);
}

export const red: GateRule = {
  name: 'red',
  holds: 'A check was seen to fail. Exit 126 or 127, or a timeout, is not that.',
  skippable: true,
  need(context) {
    if (
      reds(context).length > 0 ||
      reasonGiven(context) ||
      onlyDocuments(context) ||
      onlyChecked(context) ||
      context.step.revised
    )
      return undefined;
    const { run, step, facts } = context;
    const skip = '`pawl skip "REASON"`';
    if (step.tasks)
      return {
        missing: [`No check was seen to fail first. See it fail without the change, or record why not: ${skip}.`],
      };
    const [check] = requiredChecks(context);
    const command = check && commandFor(check, facts, run.root);
    const how = command ? `\`${command}\`, or \`pawl verify -- CMD\` for another command` : '`pawl verify -- CMD`';
    return { missing: [`See a check fail: ${how}. If none can, ${skip}.`], ...(command && { command }) };
  },
  onClose(context) {
    const reason = reds(context).length === 0 && reasonGiven(context);
    return { records: reason ? [{ type: 'skipped', step: context.step.key, gates: ['red'], reason }] : [] };
  },
};
