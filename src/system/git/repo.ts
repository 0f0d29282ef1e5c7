import { existsSync, readFileSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import type { Repo } from '../../core/run/code';
import { isFile, namesIn, readText, realPath } from '../files';
import { askGit } from './git';

export { realPath };

/** Git passes over a `.git` folder with no HEAD, such as the empty one that a sandbox mounts in its working folder. */
const isCheckout = (folder: string): boolean =>
  existsSync(join(folder, '.git', 'HEAD')) || isFile(join(folder, '.git'));

/** Reads git's own pointer files (see gitrepository-layout): every hook needs this, and starting git costs too much. */
export function findRepo(from: string): Repo | undefined {
  let root = realPath(resolve(from));
  // Pawl's record passes for a repository only so that `git clean` leaves it alone.
  while (!isCheckout(root) || root.endsWith(join('.pawl', 'runs'))) {
    if (dirname(root) === root) return undefined;
    root = dirname(root);
  }
  const follow = (base: string, file: string): string =>
    realPath(resolve(base, readFileSync(file, 'utf8').replace(/^gitdir: |\s+$/g, '')));
  const dotGit = join(root, '.git');
  const gitDir = isFile(dotGit) ? follow(root, dotGit) : dotGit;
  if (!existsSync(join(gitDir, 'HEAD'))) return undefined;
  if (!isFile(join(gitDir, 'commondir'))) return { root, main: root, gitDir, commonDir: gitDir };
  const commonDir = follow(gitDir, join(gitDir, 'commondir'));
  return { root, main: basename(commonDir) === '.git' ? dirname(commonDir) : commonDir, gitDir, commonDir };
}

/** Where a symbolic ref points. Git keeps these as plain files, unless it keeps all refs in a reftable. */
function pointsAt(repo: Repo, folder: string, ref: string): string {
  if (existsSync(join(repo.commonDir, 'reftable'))) return askGit(repo.root, 'symbolic-ref', '-q', ref);
  return readText(join(folder, ref))?.match(/^ref: (.+)/)?.[1] ?? '';
}

/** Undefined on a detached head. */
export const branchOf = (repo: Repo): string | undefined =>
  pointsAt(repo, repo.gitDir, 'HEAD').match(/^refs\/heads\/(.+)/)?.[1];

const OPERATIONS = {
  'rebase-merge': 'rebase',
  'rebase-apply': 'rebase',
  MERGE_HEAD: 'merge',
  CHERRY_PICK_HEAD: 'cherry-pick',
  REVERT_HEAD: 'revert',
};

export function unfinishedOperation(repo: Repo): string | undefined {
  const inTable = existsSync(join(repo.commonDir, 'reftable'));
  const isThere = (name: string): boolean =>
    existsSync(join(repo.gitDir, name)) ||
    (inTable && /^(CHERRY|REVERT)/.test(name) && askGit(repo.root, 'rev-parse', '-q', '--verify', name) !== '');
  return Object.entries(OPERATIONS).find(([name]) => isThere(name))?.[1];
}

/** The names that a shared branch goes by here, the remotes' defaults first. */
export function trunkNames(repo: Repo): string[] {
  const remotes = new Set(['origin', ...namesIn(join(repo.commonDir, 'refs/remotes'))]);
  const defaults = [...remotes].flatMap(
    (remote) => pointsAt(repo, repo.commonDir, `refs/remotes/${remote}/HEAD`).split(`refs/remotes/${remote}/`)[1] ?? [],
  );
  return [...new Set([...defaults, 'main', 'master', 'trunk', 'develop', 'development'])];
}
