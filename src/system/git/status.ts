import { existsSync, lstatSync, type Stats } from 'node:fs';
import { join } from 'node:path';
import type { Repo } from '../../core/run/code';
import { UsageError } from '../../lib/problem/errors';
import { pathWithin } from '../../lib/text/paths';
import { namesIn, realPath } from '../files';
import { homeFolder } from '../plugin/folders';
import { TOOL_CACHE } from './byproducts';
import { type Sorted, sortFolder, sortKinds } from './crowds';
import { fields, git, onDisk } from './git';
import { findRepo } from './repo';
import { copyIndex, memo, type Nested, type StoreGit, withStore } from './store';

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
  /** Tracked files whose edits git was told to overlook. */
  readonly overlooked: readonly string[];
  /** Untracked files that were too many to look at. */
  readonly crowds: readonly string[];
  /** Each file's time, size and inode. */
  readonly stamps: ReadonlyMap<string, string>;
}

const MAX_UNCOMMITTED_FILES = 100_000;
/** An ignored folder with more entries than this is not searched for repositories. */
const MAX_SIBLINGS = 30;

export const withoutPaths = (pathspecs: readonly string[]): string[] => [
  '--',
  ...pathspecs.map((spec) => spec.replace(':(', ':(exclude,')),
];

export function statOf(root: string, path: string): Stats | undefined {
  try {
    return lstatSync(onDisk(root, path), { throwIfNoEntry: false });
  } catch {
    return undefined;
  }
}

export const stampOf = (stat: Stats | undefined): string => (stat ? `${stat.ctimeMs} ${stat.size} ${stat.ino}` : '');

/** A home folder holds private files and the editor's own state, so there only tracked files count. */
export const isHomeFolder = (repo: Repo): boolean => pathWithin(repo.root, realPath(homeFolder(process.env))) === '';

/** The repository whose top is at `path`. Another worktree of this one is not part of it. */
export function nestedAt(repo: Nested, path: string): Nested | undefined {
  const root = join(repo.root, path);
  const child = statOf(repo.root, path)?.isDirectory() && existsSync(join(root, '.git')) ? findRepo(root) : undefined;
  const isOwn = child?.root === root && child.root === child.main && child.commonDir !== repo.commonDir;
  return child && isOwn ? { ...child, outer: repo.outer ?? repo } : undefined;
}

/** Projects that span repositories ignore a folder such as `services/`, and clone the others into it. */
function ignoredRepositories(repo: Repo, folder: string): string[] {
  if (existsSync(join(repo.root, folder, '.git'))) return [folder];
  const names = namesIn(join(repo.root, folder));
  const inner = names.length > MAX_SIBLINGS ? [] : names.map((name) => `${folder}${name}/`);
  return inner.filter((path) => existsSync(join(repo.root, path, '.git')));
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

/** The files in wholly untracked folders. A crowded one is listed once, and again only if it looks different. */
function expand(repo: Nested, folders: readonly string[], pathspecs: readonly string[]): Sorted {
  if (folders.length === 0) return { files: [], crowds: [] };
  const kept = memo<Record<string, { samples: string[]; stamps: string }>>(repo, 'crowds');
  const stampsOf = (paths: string[]): string => `${paths.map((path) => stampOf(statOf(repo.root, path)))}`;
  const known = Object.entries(kept.read() ?? {}).filter(
    ([crowd, { samples, stamps }]) =>
      folders.some((folder) => crowd.startsWith(folder)) && stampsOf(samples) === stamps,
  );
  const skipped = known.map(([crowd]) => crowd);
  const open = new Set(folders.filter((folder) => !skipped.includes(folder)));
  if (open.size === 0) return { files: [], crowds: skipped };
  const without = withoutPaths([...pathspecs, ...skipped.map((crowd) => `:(literal)${crowd}`)]);
  const lists = new Map([...open].map((folder) => [folder, [] as string[]]));
  for (const path of fields(git(repo.root, ['ls-files', '-z', '--others', '--exclude-standard', ...without]))) {
    let end = path.indexOf('/');
    while (end >= 0 && !lists.get(path.slice(0, end + 1))?.push(path)) end = path.indexOf('/', end + 1);
  }
  const sorted = [...lists].map(([folder, paths]) => ({ paths, ...sortFolder(folder, paths) }));
  const found = sorted.flatMap(({ paths, crowds }) =>
    crowds.map((crowd) => {
      const inside = paths.filter((path) => path.startsWith(crowd));
      const samples = [crowd, ...[0, inside.length >> 1, -1].flatMap((n) => inside.at(n) ?? [])];
      return [crowd, { samples, stamps: stampsOf(samples) }] as const;
    }),
  );
  if (found.length > 0) kept.write(Object.fromEntries([...known, ...found]));
  return { files: sorted.flatMap(({ files }) => files), crowds: [...skipped, ...found.map(([crowd]) => crowd)] };
}

function statusLines(repo: Nested, pathspecs: readonly string[], overlooked: readonly string[]): string[] {
  const args = [
    ...'status --porcelain=v2 -z --branch --no-ahead-behind --no-renames --ignore-submodules=none'.split(' '),
    ...(isHomeFolder(repo) ? ['-uno'] : ['-unormal', '--ignored=matching']),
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
  const [changed, loose, folders, repositories]: [string[], string[], string[], string[]] = [[], [], [], []];
  const deleted = new Set<string>();
  let head = '';
  for (const line of statusLines(repo, pathspecs, overlooked)) {
    const path = line.slice(2);
    if (line.startsWith('# branch.oid ')) head = line.endsWith('(initial)') ? '' : line.slice(13);
    else if (line[0] === '?') (path.endsWith('/') ? folders : loose).push(path);
    else if (line[0] === '!') repositories.push(...(path.endsWith('/') ? ignoredRepositories(repo, path) : []));
    else if (line[0] !== '#') {
      const words = line.split(' ');
      changed.push(words.slice(line[0] === 'u' ? 10 : 8).join(' '));
      if (/^1 .D/.test(line)) deleted.add(changed.at(-1) ?? '');
    }
  }
  const inFolders = expand(repo, folders, pathspecs);
  const { files, crowds } = sortKinds([...loose, ...inFolders.files].filter((path) => !TOOL_CACHE.test(path)));
  if (changed.length + files.length > MAX_UNCOMMITTED_FILES)
    throw new UsageError(`Over ${MAX_UNCOMMITTED_FILES} files are uncommitted. Add build output to .gitignore.`);
  const found = { head, deleted, overlooked, untracked: [] as string[], nested: [] as string[] };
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
  return { ...found, stamps, crowds: [...inFolders.crowds, ...crowds].sort() };
}
