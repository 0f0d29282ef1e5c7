import type { Mirror } from '../../../system/feature';
import { isTaskPlan } from '../active';
import { logProgress } from './progress-log';
import { writeStatuses } from './write-statuses';

const LOGGED = new Set(['files-changed', 'check', 'command-failed', 'closed', 'ended']);
const MOVES = new Set(['amended', 'closed', 'reopened']);

export const progressFile: Mirror = (run, added, facts) => {
  if (isTaskPlan(run) && added.some(({ type }) => LOGGED.has(type))) logProgress(run, added, facts);
};

export const phaseStatuses: Mirror = (run, added, facts) => {
  if (isTaskPlan(run) && added.some(({ type }) => MOVES.has(type))) writeStatuses(run, facts);
};
