import type { Mirror } from '../../../system/workspace/mirror';
import { isTaskPlan, planning } from '../load-planning';

const LOGGED = new Set(['files-changed', 'check', 'command-failed', 'closed', 'ended']);
const MOVES = new Set(['amended', 'closed', 'reopened']);

export const progressFile: Mirror = (run, added, facts) => {
  if (isTaskPlan(run) && added.some(({ type }) => LOGGED.has(type))) planning().logProgress(run, added, facts);
};

export const phaseStatuses: Mirror = (run, added, facts) => {
  if (isTaskPlan(run) && added.some(({ type }) => MOVES.has(type))) planning().writeStatuses(run, facts);
};
