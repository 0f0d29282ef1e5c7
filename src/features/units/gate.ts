import type { GateRule } from '../../core/run/gate';
import { fewOf } from '../../lib/text/excerpt';
import { unitsOf } from './units';

export const units: GateRule = {
  name: 'units',
  holds:
    'Every unit is done or dropped; with `units pilot`, one is done. A run with this gate coordinates: its agents need ' +
    'whole briefs, and it writes no code itself.',
  need({ run }, { args }) {
    const all = unitsOf(run);
    const open = all.filter(({ closed }) => !closed).map(({ name, state }) => `${name} (${state})`);
    const holds = args[0] === 'pilot' ? all.some(({ state }) => state === 'done') : all.length > 0 && open.length === 0;
    if (holds) return undefined;
    return {
      missing: [
        open.length > 0
          ? `Units still open: ${fewOf(open, 10)}. \`pawl unit\` gives each one's next command.`
          : 'Brief a unit: `pawl unit add`. With nothing to hand out, `pawl abandon "WHY"`.',
      ],
    };
  },
};
