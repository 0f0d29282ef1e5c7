import { basename, isAbsolute } from 'node:path';
import { progressFiles } from '../../core/content/gsd';
import type { Step } from '../../core/ledger/schema';
import type { Registry } from '../../core/rules';
import { entriesOf, type Run } from '../../core/run/fold';
import type { Settings } from '../../core/settings/settings';
import { matchesAny } from '../../lib/text/paths';
import { literal } from '../git/git';
import type { NotCode } from '../git/status';

/** A run that is being opened: its file, if it has one, and its steps once they are known. */
export interface Starting {
  readonly file: string;
  readonly steps?: readonly Step[];
}

export const planPathspecs = (folders: readonly string[]): string[] =>
  folders.map((folder) => `:(glob)${folder.replace(/\/+$/, '')}/**/*.md`);

/** Pawl's own files, plans, specs and planning files are never part of the code that is checked and reviewed. */
export function notCode(
  { features }: Registry,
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
  const working = features.flatMap(({ workingFiles = [] }) => workingFiles);
  return {
    pathspecs: [
      ':(glob).pawl/**',
      ...working.filter((name) => !written.some((path) => basename(path) === name)).map((name) => `:(glob)**/${name}`),
      // Another process may be in the middle of replacing one.
      ...working.map((name) => `:(glob)**/${name}.*.tmp`),
      ...planPathspecs(planFolders),
      ...(file && !isAbsolute(file) ? progressFiles(file).map(literal) : []),
    ],
    byproducts: new Set(byproducts),
    usersFiles: new Map((run ? entriesOf(run, 'user-saved') : []).flatMap(({ files }) => Object.entries(files))),
  };
}
