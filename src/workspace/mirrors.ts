import type { Mirror } from './mirror';
import { planTicks } from './mirrors/plan-ticks';
import { phaseStatuses, progressFile } from './mirrors/planning-files';

export const mirrors: readonly Mirror[] = [planTicks, phaseStatuses, progressFile];
