import { join } from 'node:path';
import type { Repo, Written } from '../../core/run/code';
import { readText, replaceFile } from '../files';
import { askGit, fields, git, isWronglyBare, tryGit } from './git';
import { branchOf, realPath, trunkNames } from './repo';

export interface Worktree {
  readonly root: string;
  readonly head: string;
  /** Absent on a detached head. */
  readonly branch: string | undefined;
  /** A bare clone's own folder, which holds no files. */
  readonly bare: boolean;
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
      const root = realPath(value('worktree') ?? '');
      const hidden = value('bare') !== undefined && isWronglyBare(root);
      return {
        root,
        head: hidden ? askGit(root, 'rev-parse', 'HEAD') : (value('HEAD') ?? ''),
        branch: hidden
          ? branchOf({ ...repo, root, gitDir: repo.commonDir })
          : value('branch')?.replace('refs/heads/', ''),
        bare: value('bare') !== undefined && !hidden,
        locked: value('locked') !== undefined,
        prunable: value('prunable') !== undefined,
      };
    });
}

export const hasBranch = (repo: Repo, name: string): boolean =>
  tryGit(repo.main, ['show-ref', '--verify', '-q', `refs/heads/${name}`]).ok;

const trunkOf = (repo: Repo): string | undefined => trunkNames(repo).find((name) => hasBranch(repo, name));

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
  /** The digest of each document that was copied in, as its original last was. */
  readonly carried: Readonly<Record<string, string>>;
  /** Untracked files that appeared while the set-up ran. */
  readonly byproducts: readonly Written[];
}

const originFile = (repo: Repo): string => join(repo.gitDir, 'pawl.json');

export const noteOrigin = (repo: Repo, origin: Origin): void => replaceFile(originFile(repo), JSON.stringify(origin));

/** Undefined for a worktree that Pawl did not make. */
export const originOf = (repo: Repo): Origin | undefined =>
  JSON.parse(readText(originFile(repo)) ?? 'null') ?? undefined;

/** The branch that `branch` was made from, as git's logs remember it. */
function madeFrom(repo: Repo, branch: string): string | undefined {
  const log = (ref: string): string[] => askGit(repo.root, 'log', '-g', '--format=%H %gs', ref, '--').split('\n');
  const [, commit, source] =
    log(`refs/heads/${branch}`)
      .at(-1)
      ?.match(/^(\w+) branch: Created from (.+)/) ?? [];
  if (source !== 'HEAD') {
    const name = source?.replace(/^refs\/(heads|remotes)\//, '') ?? '';
    return hasBranch(repo, name) ? name : name.slice(name.indexOf('/') + 1);
  }
  const move = log('HEAD').findLast(
    (line) => line.startsWith(`${commit} checkout: `) && line.endsWith(` to ${branch}`),
  );
  return move?.match(/ from (\S+) to /)?.[1];
}

/** The branch that the work here began on, and so the one to merge it into. On a trunk, that trunk. */
export function baseBranchOf(repo: Repo): string | undefined {
  const [branch, trunks] = [branchOf(repo), trunkNames(repo)];
  if (branch && trunks.includes(branch)) return branch;
  const known = originOf(repo)?.base ?? (branch && madeFrom(repo, branch));
  if (known && known !== branch && hasBranch(repo, known)) return known;
  const distances = trunks.flatMap((name) => {
    const count = askGit(repo.root, 'rev-list', '--count', `refs/heads/${name}..HEAD`);
    return count ? [{ name, count: Number(count) }] : [];
  });
  return distances.toSorted((a, b) => a.count - b.count)[0]?.name;
}

/** Where this checkout's branch is merged. `began` is the branch that its run opened on, and that branch's base. */
export function mergeTarget(repo: Repo, began: { branch?: string; baseBranch?: string } = {}): string | undefined {
  const own = branchOf(repo);
  const isOther = (name: string | undefined): boolean => name !== undefined && name !== own && hasBranch(repo, name);
  return [originOf(repo)?.base, began.branch, began.baseBranch, baseBranchOf(repo)].find(isOther) ?? trunkOf(repo);
}
