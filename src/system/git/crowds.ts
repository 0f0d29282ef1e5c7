import { extname } from 'node:path/posix';

/** More untracked files than this in one place are a download or a build, and looking at each would slow every hook. */
export const CROWD = 1000;
/** A folder with no more than this beside its crowded subfolders is somebody's project. */
const FEW = 200;

export interface Sorted {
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
  return files.length > FEW || files.length === 0
    ? { files: [], crowds: [folder] }
    : { files, crowds: inner.flatMap((each) => each.crowds) };
}

export const kindOf = (path: string): string => `*${extname(path)}`;

/** The same for files that lie among tracked ones, where only their kind sets them apart from new source. */
export function sortKinds(paths: string[]): Sorted {
  if (paths.length <= CROWD) return { files: paths, crowds: [] };
  const groups = groupBy(paths, kindOf);
  return {
    files: groups.flatMap(([, files]) => (files.length > CROWD ? [] : files)),
    crowds: groups.flatMap(([kind, files]) => (files.length > CROWD ? [kind] : [])),
  };
}
