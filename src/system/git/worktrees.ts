import { join } from 'node:path';
import type { Repo, Written } from '../../core/run/code';
import { readText, replaceFile } from '../files';
import { fields, git, tryGit } from './git';
import { realPath, trunkNames } from './repo';

export interface Worktree {
  readonly root: string;
  readonly head: string;
  /** Absent on a detached head. */
  readonly branch: string | undefined;
  readonly locked: boolean;
  /** Its folder is gone. */
  readonly prunable: boolean;
}

/** The main checkout first. */
export function listWorktrees(repo: Repo): Worktree[] {
  return git(repo.main, ['worktree', 'list', '--porcelain', '-z'])
    .split('\0\0')
    .filter(Boolean)
    .map((block) => {
      const value = (key: string): string | undefined =>
        block
          .split('\0')
          .find((line) => line === key || line.startsWith(`${key} `))
          ?.slice(key.length + 1);
      return {
        root: realPath(value('worktree') ?? ''),
        head: value('HEAD') ?? '',
        branch: value('branch')?.replace('refs/heads/', ''),
        locked: value('locked') !== undefined,
        prunable: value('prunable') !== undefined,
      };
    });
}

export const hasBranch = (repo: Repo, name: string): boolean =>
  tryGit(repo.main, ['show-ref', '--verify', '-q', `refs/heads/${name}`]).ok;

export const trunkOf = (repo: Repo): string | undefined => trunkNames(repo).find((name) => hasBranch(repo, name));

/** Every path that is modified, staged or untracked. */
export const uncommittedPaths = (root: string, pathspecs: readonly string[] = []): string[] =>
  fields(git(root, ['status', '--porcelain', '-z', '-uall', '--no-renames', '--', ...pathspecs])).map((line) =>
    line.slice(3),
  );

/** What Pawl notes of a worktree that it made. It is kept in git's own folder for that worktree, and goes with it. */
export interface Origin {
  readonly from: string;
  /** The branch that it began from. Absent where the worktree's own branch was there already. */
  readonly base?: string;
  /** The digest of each uncommitted document that was copied in. */
  readonly carried: Readonly<Record<string, string>>;
  /** Untracked files that the set-up and the baseline tests wrote. */
  readonly byproducts: readonly Written[];
}

const originFile = (repo: Repo): string => join(repo.gitDir, 'pawl.json');

export const noteOrigin = (repo: Repo, origin: Origin): void => replaceFile(originFile(repo), JSON.stringify(origin));

/** Undefined for a worktree that Pawl did not make. */
export const originOf = (repo: Repo): Origin | undefined =>
  JSON.parse(readText(originFile(repo)) ?? 'null') ?? undefined;
