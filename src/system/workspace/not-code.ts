import { basename, isAbsolute } from 'node:path';
import type { Step } from '../../core/ledger/parts';
import type { Run } from '../../core/run/fold';
import { PLAN_FILE, PLANNING_FILES } from '../../features/task-plans/task-plan';
import { matchesAny } from '../../lib/text/glob';
import type { NotCode } from '../git/glance';
import type { Settings } from '../settings/settings';

/** A run that is being opened: its file, if it has one, and its steps once they are known. */
export interface Starting {
  readonly file: string;
  readonly steps?: readonly Step[];
}

export const planPathspecs = (folders: readonly string[]): string[] =>
  folders.map((folder) => `:(glob)${folder.replace(/\/+$/, '')}/**/*.md`);

/** Pawl's own files, plans, specs and planning files are never part of the code that is checked and reviewed. */
export function notCode(
  settings: Settings,
  run: Run | undefined,
  starting: Starting | undefined,
  byproducts: readonly string[],
): NotCode {
  const source = run?.start.source;
  const file = source ? (source.kind === 'playbook' ? '' : source.name) : starting?.file;
  // What one of the run's tasks writes is part of its work, whatever it is called.
  const written = (run?.start.steps ?? starting?.steps ?? [])
    .flatMap(({ files = [] }) => files)
    .filter((path) => path !== file && path.endsWith('.md'));
  const planFolders = settings.planFolders.filter(
    (folder) => written.length === 0 || !written.some(matchesAny([folder])),
  );
  return {
    pathspecs: [
      ':(glob).pawl/**',
      ...PLANNING_FILES.filter((name) => !written.some((path) => basename(path) === name)).map(
        (name) => `:(glob)**/${name}`,
      ),
      // Another process may be in the middle of replacing the plan.
      `:(glob)**/${PLAN_FILE}.*.tmp`,
      ...planPathspecs(planFolders),
      ...(file && !isAbsolute(file) ? [`:(literal)${file}`] : []),
    ],
    byproducts: new Set(byproducts),
  };
}
