import { existsSync } from 'node:fs';
import { join, posix, resolve } from 'node:path';
import type { Facts } from '../../../core/run/facts';
import { UsageError } from '../../../lib/problem';
import { oneLine } from '../../../lib/text/excerpt';
import { pathWithin } from '../../../lib/text/paths';
import { isFile, namesIn, realPath } from '../../../system/files';
import { PLAN_FILE } from '../task-plan';

const DEFAULT_JOBS_FOLDER = '.planning';
const CUSTOMARY = ['planning', 'planning/active', 'plans', 'docs/planning', 'docs/plans', 'docs'];
const ID = /^[\p{L}\p{N}][\p{L}\p{M}\p{N}._-]{0,79}$/u;
const SLUG_CHARS = 40;

/** Where a project keeps its planning files. Folders are paths from its top, which is `.`. */
export interface Layout {
  /** The folder that holds one folder per job. */
  readonly jobsFolder: string;
  /** The folders of the jobs that exist. */
  readonly jobs: readonly string[];
  /** The folders that hold a plan which is not one of several. */
  readonly singles: readonly string[];
  /** The project, or its settings, already give each job a folder. */
  readonly byJob: boolean;
}

export const rootOf = (facts: Facts): string => facts.repo?.root ?? facts.cwd;

export function layoutOf(facts: Facts): Layout {
  const [root, setting] = [rootOf(facts), facts.settings().planningFolder];
  const configured = pathWithin(root, realPath(resolve(root, setting)));
  if (configured === undefined)
    throw new UsageError(
      `The planning folder ${oneLine(setting)} is outside the project. Run \`pawl config unset planningFolder\`.`,
    );
  const hasPlan = (folder: string): boolean => isFile(join(root, folder, PLAN_FILE));

  const jobsIn = (folder: string): string[] =>
    namesIn(join(root, folder))
      .map((name) => posix.join(folder, name))
      .filter((job) => hasPlan(job) && !CUSTOMARY.includes(job));
  const chosen = configured !== DEFAULT_JOBS_FOLDER;
  const parents = [configured || '.', ...(chosen ? [] : CUSTOMARY.filter((folder) => folder !== 'docs'))];
  const jobsFolder = parents.find((folder) => jobsIn(folder).length > 0) ?? (configured || '.');
  const jobs = jobsIn(jobsFolder);
  const singles = [...new Set(['.', configured || '.', ...CUSTOMARY])].filter(hasPlan);
  const usual = join(root, DEFAULT_JOBS_FOLDER);
  const reserved = existsSync(usual) && !isFile(usual) && singles.length === 0;
  const byJob = jobs.length > 0 || reserved || (chosen && !singles.includes(configured || '.'));
  return { jobsFolder, jobs, singles, byJob };
}

export function checkedId(id: string): string {
  if (ID.test(id) && !id.includes('..')) return id.normalize('NFC');
  throw new UsageError(
    `"${oneLine(id, 60)}" cannot be a plan's id. Use up to 80 letters, digits, dots, dashes and underscores, with no spaces or path separators: \`--id billing-retry\`.`,
  );
}

/** Letters of any script are kept. */
export function slugOf(title: string): string {
  const dashed = title
    .normalize('NFC')
    .toLowerCase()
    .replace(/[^\p{L}\p{M}\p{N}]+/gu, '-');
  return [...dashed.replace(/^-/, '')].slice(0, SLUG_CHARS).join('').replace(/-$/, '') || 'plan';
}

export const idOf = (folder: string): string => posix.basename(folder).normalize('NFC');

/** The plans in a folder, the latest job first. */
export function plansIn(facts: Facts): string[] {
  const { jobs, singles } = layoutOf(facts);
  return [...singles, ...jobs.toReversed()].map((folder) => posix.join(folder, PLAN_FILE));
}
