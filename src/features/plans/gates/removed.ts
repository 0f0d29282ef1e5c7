import type { GateRule } from '../../../core/run/gate';

/** Stands in for a task that was taken out of the plan before it was built. */
export const removed: GateRule = {
  name: 'removed',
  need: () => ({
    kind: 'ruling',
    user: true,
    missing: ['This task was removed from the plan. Put it back, or ask the user to type `/pawl:waive REASON`.'],
  }),
};
