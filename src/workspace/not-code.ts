import { isAbsolute } from 'node:path';
import type { NotCode } from '../git/snapshot';
import { PLAN_FILE, PLANNING_FILES } from '../planning/task-plan';
import { entriesOf, type Run } from '../run/fold';
import type { Settings } from '../settings/settings';

/** Pawl's own files, plans, specs and planning files are never part of the code that is checked and reviewed. */
export function notCode(
  settings: Settings,
  run: Run | undefined,
  starting: string | undefined,
  byproducts: readonly string[],
): NotCode {
  const recorded = run ? [...run.start.byproducts, ...entriesOf(run, 'check').flatMap(({ wrote = [] }) => wrote)] : [];
  const source = run?.start.source;
  const file = source ? (source.kind === 'playbook' ? '' : source.name) : starting;
  return {
    pathspecs: [
      ':(glob).pawl/**',
      ...PLANNING_FILES.map((name) => `:(glob)**/${name}`),
      // Another process may be in the middle of replacing the plan.
      `:(glob)**/${PLAN_FILE}.*.tmp`,
      ...settings.planFolders.map((folder) => `:(glob)${folder.replace(/\/+$/, '')}/**/*.md`),
      ...(file && !isAbsolute(file) ? [`:(literal)${file}`] : []),
    ],
    byproducts: new Set([...recorded, ...byproducts]),
  };
}
