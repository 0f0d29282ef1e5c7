import { planTicks } from '../features/plans/io/plan-ticks';
import { phaseStatuses, progressFile } from '../features/task-plans/io/mirrors';
import type { Mirror } from '../system/workspace/mirror';

export const mirrors: readonly Mirror[] = [planTicks, phaseStatuses, progressFile];
