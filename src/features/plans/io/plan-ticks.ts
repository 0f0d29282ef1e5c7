import { resolve } from 'node:path';
import { editLines } from '../../../lib/text/markdown';
import type { Mirror } from '../../../system/feature';
import { rewriteFile } from '../../../system/files';
import { ticked } from '../read/other-tools';
import { readPlan } from '../read/read-plan';
import { formByName } from './lint';

/** Ticks a finished task's boxes or todos, and leaves every other byte of the plan alone. */
export const planTicks: Mirror = (run, added, facts) => {
  const finished = new Set(
    added.flatMap((record) => (record.type === 'closed' && record.how !== 'waived' ? [record.step] : [])),
  );
  const ids = new Set(run.steps.flatMap(({ key, tasks = [] }) => (finished.has(key) ? tasks : [])));
  if (run.start.source.kind !== 'plan' || run.start.parent || ids.size === 0) return;
  const path = resolve(run.root, run.start.source.name);
  rewriteFile(path, facts.runFolder(run), (bytes) => {
    const { tasks } = readPlan(new TextDecoder().decode(bytes), formByName(path));
    const boxes = new Set(tasks.flatMap(({ id, boxes }) => (ids.has(id) ? boxes : [])));
    return editLines(bytes, (lines) => {
      for (const line of boxes) lines[line - 1] = ticked(lines[line - 1] ?? '');
    });
  });
};
