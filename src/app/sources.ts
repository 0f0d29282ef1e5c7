import type { Run } from '../core/run/fold';
import type { Source } from '../core/run/source';
import { plan } from '../features/plans/source';
import { playbook } from '../features/playbooks/source';
import { taskPlan } from '../features/task-plans/source';
import { UsageError } from '../lib/problem/errors';

export const sources: readonly Source[] = [plan, playbook, taskPlan];

export function sourceOf(run: Run): Source {
  const source = sources.find(({ kind }) => kind === run.start.source.kind);
  if (source) return source;
  throw new UsageError(`This Pawl cannot run a ${run.start.source.kind}. Update it.`);
}
