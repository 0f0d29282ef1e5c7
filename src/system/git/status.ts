import { existsSync } from 'node:fs';
import { join } from 'node:path';
import type { Repo } from '../../core/run/code';
import { UsageError } from '../../lib/problem';
import { pathWithin } from '../../lib/text/paths';
import { realPath } from '../files';
import { homeFolder } from '../plugin/folders';
import { fields, git, stampOf, statOf, withoutPaths } from './git';
import { findRepo } from './repo';
import { copyIndex, memo, type Nested, type StoreGit, withStore } from './store';
import { CROWD, ignoredRepositories, isKind, knownCrowds, untrackedFiles } from './untracked';

/** What does not count as a change. */
export interface NotCode {
  readonly pathspecs: readonly string[];
  /** Files that a check wrote. They count again once they are tracked. */
  readonly byproducts: ReadonlySet<string>;
  /** The id of each file as the user saved it during the run. While it is that and uncommitted, it is not the run's work. */
  readonly usersFiles?: ReadonlyMap<string, string>;
}

export const ALL_IS_CODE: NotCode = { pathspecs: [], byproducts: new Set() };

/** Which files differ from the last commit at one moment, without reading any of them. */
export interface Status {
  readonly head: string;
  readonly untracked: readonly string[];
  readonly deleted: ReadonlySet<string>;
  /** Submodules that have changed, and repositories that lie in this one. */
  readonly nested: readonly string[];
  /** Submodules that are at another commit than this repository has committed. */
  readonly moved: ReadonlySet<string>;
  /** Tracked files whose edits git was told to overlook. */
  readonly overlooked: readonly string[];
  /** Untracked files that were too many to look at. */
  readonly crowds: readonly string[];
  /** Each file's time, size and inode. */
  readonly stamps: ReadonlyMap<string, string>;
}

const MAX_UNCOMMITTED_FILES = 100_000;

/** A home folder holds private files and the editor's own state, so there only tracked files count. */
export const isHomeFolder = (repo: Repo): boolean => pathWithin(repo.root, realPath(homeFolder(process.env))) === '';

/** The repository whose top is at `path`. Another worktree of this one is not part of it. */
export function nestedAt(repo: Nested, path: string): Nested | undefined {
  const root = join(repo.root, path);
  const child = statOf(repo.root, path)?.isDirectory() && existsSync(join(root, '.git')) ? findRepo(root) : undefined;
  const isOwn = child?.root === root && child.root === child.main && child.commonDir !== repo.commonDir;
  return child && isOwn ? { ...child, outer: repo.outer ?? repo } : undefined;
}

/** Files marked assume-unchanged or skip-worktree. Those that a sparse checkout leaves out are not among them. */
function overlookedFiles(repo: Nested): string[] {
  const [kept, key] = [memo<{ key: string; paths: string[] }>(repo, 'flags'), stampOf(statOf(repo.gitDir, 'index'))];
  const known = kept.read();
  if (known?.key === key) return known.paths;
  const paths = fields(git(repo.root, ['ls-files', '-z', '-v', '--sparse'])).flatMap((line) =>
    line[0] === 'h' || (/^s/i.test(line) && statOf(repo.root, line.slice(2))?.isFile()) ? [line.slice(2)] : [],
  );
  kept.write({ key, paths });
  return paths;
}

export function stopOverlooking(run: StoreGit, paths: readonly string[]): void {
  if (paths.length === 0) return;
  for (const flag of ['--no-assume-unchanged', '--no-skip-worktree'])
    run(['update-index', flag, '-z', '--stdin'], paths);
}

function statusLines(
  repo: Nested,
  pathspecs: readonly string[],
  overlooked: readonly string[],
  untracked: 'all' | 'normal' | 'no',
): string[] {
  const args = [
    ...'status --porcelain=v2 -z --branch --no-ahead-behind --no-renames --ignore-submodules=none'.split(' '),
    `-u${untracked}`,
    ...withoutPaths(pathspecs),
  ];
  if (overlooked.length === 0) return fields(git(repo.root, args));
  return withStore(repo, (run, scratch) => {
    copyIndex(repo, scratch);
    stopOverlooking(run, overlooked);
    return fields(run(args));
  });
}

export function readStatus(repo: Nested, { pathspecs, byproducts }: NotCode): Status {
  const overlooked = overlookedFiles(repo);
  const [changed, loose]: [string[], string[]] = [[], []];
  const known = knownCrowds(repo);
  const inStatus = !isHomeFolder(repo) && !known.some(({ name }) => isKind(name));
  const [deleted, moved] = [new Set<string>(), new Set<string>()];
  const repositories = isHomeFolder(repo) ? [] : ignoredRepositories(repo);
  let head = '';
  // Listing every untracked file at once saves a call. Only crowds have to be sorted by folder.
  const all = inStatus && known.length === 0 && statusLines(repo, pathspecs, overlooked, 'all');
  const lines = all && all.length <= CROWD ? all : statusLines(repo, pathspecs, overlooked, inStatus ? 'normal' : 'no');
  for (const line of lines) {
    if (line.startsWith('# branch.oid ')) head = line.endsWith('(initial)') ? '' : line.slice(13);
    else if (line[0] === '?') loose.push(line.slice(2));
    else if (line[0] !== '#') {
      const words = line.split(' ');
      changed.push(words.slice(line[0] === 'u' ? 10 : 8).join(' '));
      if (/^1 .D/.test(line)) deleted.add(changed.at(-1) ?? '');
      if (/^1 ([^.]. S|.. SC)/.test(line)) moved.add(changed.at(-1) ?? '');
    }
  }
  const { files, crowds } = untrackedFiles(repo, pathspecs, known, inStatus || isHomeFolder(repo) ? loose : undefined);
  if (changed.length + files.length > MAX_UNCOMMITTED_FILES)
    throw new UsageError(`Over ${MAX_UNCOMMITTED_FILES} files are uncommitted. Add build output to .gitignore.`);
  const found = { head, deleted, moved, overlooked, untracked: [] as string[], nested: [] as string[] };
  const stamps = new Map<string, string>();
  for (const [n, listed] of [...changed, ...files, ...repositories].entries()) {
    const [path, tracked] = [listed.replace(/\/$/, ''), n < changed.length];
    const stat = statOf(repo.root, path);
    // A sandbox hides files by mounting a device over them. That is no change.
    if (stat && !stat.isFile() && !stat.isSymbolicLink() && !stat.isDirectory()) continue;
    if (!tracked && (!stat || byproducts.has(path))) continue;
    if (stat?.isDirectory() && nestedAt(repo, path)) found.nested.push(path);
    else if (tracked || !stat?.isDirectory()) stamps.set(path, stampOf(stat));
    else continue;
    if (!tracked) found.untracked.push(path);
  }
  return { ...found, stamps, crowds };
}
