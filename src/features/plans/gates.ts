import type { GateRule } from '../../core/run/gate';
import { joinOf, openLanes } from '../../core/run/lanes';

export const lane: GateRule = {
  name: 'lane',
  need({ run, step, facts }) {
    if (joinOf(run, step.key)) return undefined;
    const lanes = openLanes(run);
    const command = { command: 'pawl lanes', alone: true };
    if (lanes.length === 0)
      return { missing: ['The next tasks run side by side. `pawl lanes` makes their worktrees.'], ...command };
    const busy = lanes.some((each) => facts.ofRun(each.run).position()?.current && facts.ofRun(each.run).workRepo());
    return busy
      ? { missing: ['These tasks are built side by side: dispatch their agents in one message.'], alone: true }
      : {
          missing: ['The side-by-side tasks are built. `pawl lanes` checks for conflicts and merges them.'],
          ...command,
        };
  },
};

/** Stands in for a task that was taken out of the plan before it was built. */
export const removed: GateRule = {
  name: 'removed',
  need: () => ({
    kind: 'ruling',
    user: true,
    missing: ['This task was removed from the plan. Put it back, or ask the user to type `/pawl:waive REASON`.'],
  }),
};
