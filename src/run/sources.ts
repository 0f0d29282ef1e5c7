import { UsageError } from '../problem/errors';
import type { Run } from './fold';
import type { Source } from './source';
import { plan } from './sources/plan';
import { playbook } from './sources/playbook';
import { taskPlan } from './sources/task-plan';

export const sources: readonly Source[] = [plan, playbook, taskPlan];

export function sourceOf(run: Run): Source {
  const source = sources.find(({ kind }) => kind === run.start.source.kind);
  if (source) return source;
  throw new UsageError(`This Pawl cannot run a ${run.start.source.kind}. Update it.`);
}
