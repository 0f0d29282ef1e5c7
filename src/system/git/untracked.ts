import { type Dirent, existsSync, readdirSync } from 'node:fs';
import { extname, join } from 'node:path';
import type { Repo } from '../../core/run/code';
import { succeeds } from '../files';
import { TOOL_CACHE } from './byproducts';
import { fields, git, literal, stampOf, statOf, tryGit, withoutPaths } from './git';
import { memo, type Nested } from './store';

/** More untracked files than this in one place are a download or a build, and looking at each would slow every hook. */
export const CROWD = 1000;
/** A folder with no more than this beside its crowded subfolders is somebody's project. */
const FEW = 200;
/** A folder with more subfolders than this is not searched for repositories. */
const MAX_SIBLINGS = 30;

interface Sorted {
  readonly files: string[];
  /** Folders as `venv/`, and kinds of file as `*.csv`. */
  readonly crowds: string[];
}

function groupBy(paths: readonly string[], keyOf: (path: string) => string): [string, string[]][] {
  const groups = new Map<string, string[]>();
  for (const path of paths) {
    const key = keyOf(path);
    if (!groups.get(key)?.push(path)) groups.set(key, [path]);
  }
  return [...groups];
}

/** Splits the files of a wholly untracked `folder` into those to look at and the folders that hold too many. */
export function sortFolder(folder: string, paths: string[]): Sorted {
  if (paths.length <= CROWD) return { files: paths, crowds: [] };
  const groups = groupBy(paths, (path) => path.slice(0, path.indexOf('/', folder.length) + 1));
  const inner = groups.map(([name, files]) => (name ? sortFolder(name, files) : { files, crowds: [] }));
  const files = inner.flatMap((each) => each.files);
  return files.length > FEW ? { files: [], crowds: [folder] } : { files, crowds: inner.flatMap((each) => each.crowds) };
}

const kindOf = (path: string): string => `*${extname(path)}`;

/** The same for files that lie among tracked ones, where only their kind sets them apart from new source. */
function sortKinds(paths: string[]): Sorted {
  if (paths.length <= CROWD) return { files: paths, crowds: [] };
  const groups = groupBy(paths, kindOf);
  return {
    files: groups.flatMap(([, files]) => (files.length > CROWD ? [] : files)),
    crowds: groups.flatMap(([kind, files]) => (files.length > CROWD ? [kind] : [])),
  };
}

/** A crowd is listed once, and again only when its samples, the index or the ignore rules look different. */
interface Crowd {
  readonly name: string;
  readonly samples: readonly string[];
  readonly stamps: string;
}

export const isKind = (crowd: string): boolean => crowd.startsWith('*.') && !crowd.endsWith('/');

const stampsOf = (repo: Repo, samples: readonly string[]): string =>
  `${[statOf(repo.gitDir, 'index'), statOf(repo.commonDir, 'info/exclude'), ...samples.map((path) => statOf(repo.root, path))].map(stampOf)}`;

export const knownCrowds = (repo: Nested): Crowd[] =>
  (memo<Crowd[]>(repo, 'crowds').read() ?? []).filter(({ samples, stamps }) => stampsOf(repo, samples) === stamps);

function describe(repo: Repo, name: string, paths: readonly string[]): Crowd {
  const inside = paths.filter((path) => (name.endsWith('/') ? path.startsWith(name) : kindOf(path) === name));
  const samples = ['.gitignore', name, ...[0, inside.length >> 1, -1].flatMap((n) => inside.at(n) ?? [])];
  return { name, samples, stamps: stampsOf(repo, samples) };
}

/** The untracked files to look at, and the crowds. `listed` has whole folders as one entry, as `git status` gives them. */
export function untrackedFiles(
  repo: Nested,
  pathspecs: readonly string[],
  known: readonly Crowd[],
  listed: readonly string[] | undefined,
): Sorted {
  const names = known.map(({ name }) => name);
  const others = (...args: string[]): string[] =>
    fields(
      git(repo.root, [
        'ls-files',
        '-z',
        '--others',
        '--exclude-standard',
        ...names.filter(isKind).map((kind) => `--exclude=${kind}`),
        ...args,
      ]),
    );
  const skipped = names.filter((name) => name.endsWith('/')).map(literal);
  let all: string[] | undefined;
  const everyFile = (): string[] => (all ??= others(...withoutPaths([...pathspecs, ...skipped])));
  const entries =
    listed ??
    (everyFile().length <= CROWD
      ? everyFile()
      : others('--directory', '--no-empty-directory', ...withoutPaths(pathspecs)));
  const folders = new Map(
    entries.filter((path) => path.endsWith('/') && !names.includes(path)).map((folder) => [folder, [] as string[]]),
  );
  const inFolders = folders.size > 0 ? everyFile() : [];
  for (const path of inFolders) {
    let end = path.indexOf('/');
    while (end >= 0 && !folders.get(path.slice(0, end + 1))?.push(path)) end = path.indexOf('/', end + 1);
  }
  const sorted = [...folders].map(([folder, paths]) => sortFolder(folder, paths));
  const loose = [...entries.filter((path) => !path.endsWith('/')), ...sorted.flatMap(({ files }) => files)];
  const { files, crowds: kinds } = sortKinds(loose.filter((path) => !TOOL_CACHE.test(path)));
  const found = [...sorted.flatMap(({ crowds }) => crowds), ...kinds].filter((name) => !names.includes(name));
  const described = found.map((name) => describe(repo, name, name.endsWith('/') ? inFolders : loose));
  if (found.length > 0) memo<Crowd[]>(repo, 'crowds').write([...known, ...described]);
  return { files, crowds: [...names, ...found].filter((name) => !TOOL_CACHE.test(name)).sort() };
}

/** Projects that span repositories ignore a folder such as `services/`, and clone the others into it. */
export function ignoredRepositories(repo: Repo): string[] {
  const foldersIn = (folder: string, most: number): string[] => {
    let entries: Dirent[] = [];
    succeeds(() => (entries = readdirSync(join(repo.root, folder), { withFileTypes: true })));
    const names = entries.flatMap((entry) => (entry.isDirectory() && entry.name[0] !== '.' ? [entry.name] : []));
    return names.length > most ? [] : names.map((name) => `${folder}${name}/`);
  };
  const isRepository = (folder: string): boolean => existsSync(join(repo.root, folder, '.git', 'HEAD'));
  // A folder's own size tells that it has thousands of entries, at no cost.
  const isSmall = (folder: string): boolean => (statOf(repo.root, folder)?.size ?? 0) < 16_384;
  const found = foldersIn('', CROWD).flatMap((folder) =>
    isRepository(folder) ? [folder] : isSmall(folder) ? foldersIn(folder, MAX_SIBLINGS).filter(isRepository) : [],
  );
  const input = found.map((folder) => `${folder}\0`).join('');
  return input ? fields(tryGit(repo.root, ['check-ignore', '-z', '--stdin'], { input }).out) : [];
}
