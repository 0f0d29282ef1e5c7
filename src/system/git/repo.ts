import { existsSync, readFileSync, realpathSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import type { Repo } from '../../core/run/code';
import { isFile } from '../files';

/** Follows links as far as the path exists, so that two names of one place compare equal. */
export function realPath(path: string): string {
  if (existsSync(path)) return realpathSync.native(path);
  return dirname(path) === path ? path : join(realPath(dirname(path)), basename(path));
}

/** Reads git's own pointer files (see gitrepository-layout): every hook needs this, and starting git costs too much. */
export function findRepo(from: string): Repo | undefined {
  let root = realPath(resolve(from));
  while (!existsSync(join(root, '.git'))) {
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

/** Undefined on a detached head. */
export const branchOf = (repo: Repo): string | undefined =>
  readFileSync(join(repo.gitDir, 'HEAD'), 'utf8').match(/^ref: refs\/heads\/(.+)/)?.[1];

const OPERATIONS = {
  'rebase-merge': 'rebase',
  'rebase-apply': 'rebase',
  MERGE_HEAD: 'merge',
  CHERRY_PICK_HEAD: 'cherry-pick',
  REVERT_HEAD: 'revert',
};

export const unfinishedOperation = (repo: Repo): string | undefined =>
  Object.entries(OPERATIONS).find(([file]) => existsSync(join(repo.gitDir, file)))?.[1];

/** The names that the main branch goes by here, the remote's default first. */
export function trunkNames(repo: Repo): string[] {
  const file = join(repo.commonDir, 'refs/remotes/origin/HEAD');
  const remote = isFile(file) ? readFileSync(file, 'utf8').match(/origin\/(.+)/)?.[1] : undefined;
  return [...(remote ? [remote] : []), 'main', 'master', 'trunk'];
}
