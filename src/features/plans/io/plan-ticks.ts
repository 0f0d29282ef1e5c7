import { writeFileSync } from 'node:fs';
import { basename, resolve } from 'node:path';
import { gsdProgress } from '../../../core/content/gsd';
import type { Facts } from '../../../core/run/facts';
import type { Run } from '../../../core/run/fold';
import { bullets } from '../../../lib/text/brief-text';
import { oneLine } from '../../../lib/text/excerpt';
import type { Mirror } from '../../../system/feature';
import { succeeds } from '../../../system/files';
import { editLines } from '../../task-plans/io/write-back';
import { ticked } from '../read/other-tools';
import { readOutline } from '../read/outline';
import { planOf } from '../read/read-plan';
import { formByName } from './lint';

/** Marks a GSD plan as built, as GSD does. A summary that an agent or a person wrote is kept. */
function markGsdPlan(run: Run, facts: Facts): void {
  const gsd = gsdProgress(run.start.source.name);
  if (!gsd) return;
  const tasks = run.steps.flatMap(({ tasks, title }) => (tasks ? oneLine(title, 200) : []));
  const files = facts.changedSince(run.start.base).map((path) => oneLine(path, 200));
  const parts = [
    `# Summary of ${basename(run.start.source.name)}`,
    oneLine(run.start.goal, 400),
    '## Tasks',
    bullets(tasks),
  ];
  const summary = `${[...parts, '## Files', bullets(files)].join('\n\n')}\n`;
  succeeds(() => writeFileSync(resolve(run.root, gsd.summary), summary, { flag: 'wx' }));
  const isItsBox = (line: string): boolean =>
    line.match(/^\s*[-*+] \[ \] [*`[]*([\w.-]+?)(?:-PLAN|[\s:*`\]]|$)/)?.[1] === gsd.id;
  const tick = (lines: string[]): void => {
    const at = lines.findIndex(isItsBox);
    if (at >= 0) lines[at] = ticked(lines[at] ?? '');
  };
  editLines(run, facts, tick, gsd.roadmap);
}

/** Ticks a finished task's boxes or todos, and leaves every other byte of the plan alone. */
export const planTicks: Mirror = (run, added, facts) => {
  const isBuilt = (key: string): boolean => (run.closed.get(key)?.how ?? 'waived') !== 'waived';
  const finished = new Set(added.flatMap((record) => (record.type === 'closed' ? record.step : [])));
  const ids = new Set(run.steps.flatMap(({ key, tasks = [] }) => (finished.has(key) && isBuilt(key) ? tasks : [])));
  if (run.start.source.kind !== 'plan' || run.start.parent || ids.size === 0) return;
  const form = formByName(resolve(run.root, run.start.source.name)) ?? 'outline';
  editLines(run, facts, (lines, text) => {
    const boxes = planOf(readOutline(text, form)).tasks.flatMap(({ id, boxes }) => (ids.has(id) ? boxes : []));
    for (const line of boxes) lines[line - 1] = ticked(lines[line - 1] ?? '');
  });
  if (run.steps.every(({ key, tasks }) => !tasks || isBuilt(key))) markGsdPlan(run, facts);
};
