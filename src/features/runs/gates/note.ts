import { type GateRule, inStep } from '../../../core/run/gate';
import { hasGate } from '../../../core/run/steps';

export const note: GateRule = {
  name: 'note',
  holds: 'The agent recorded what it found or did, with `pawl done NOTE`.',
  skippable: true,
  need(context) {
    if (inStep(context, 'noted').length > 0) return undefined;
    const { run, step } = context;
    const next = run.steps[run.steps.findIndex(({ key }) => key === step.key) + 1];
    // Where a check comes next anyway, the note saves a turn by going with it.
    const checkIsDue = hasGate(step, 'green') || hasGate(step, 'red') || (next && hasGate(next, 'red'));
    return checkIsDue && !hasGate(step, 'approval')
      ? { missing: ['Record the result and check: `pawl check --done "NOTE"` (`pawl done "NOTE"` only records).'] }
      : { missing: ['Record the result: `pawl done "NOTE"`.'] };
  },
};
