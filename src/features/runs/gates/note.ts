import { type GateRule, inStep } from '../../../core/run/gate';

export const note: GateRule = {
  name: 'note',
  holds: 'The agent recorded what it found or did, with `pawl done NOTE`.',
  skippable: true,
  need: (context) =>
    inStep(context, 'noted').length > 0 ? undefined : { missing: ['Record the result: `pawl done "NOTE"`.'] },
};
