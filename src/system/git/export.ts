import { constants, copyFileSync, mkdirSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { isStandIn, type Mark, type Repo } from '../../core/run/code';
import { succeeds } from '../files';
import { treeOf } from './changes';
import { fields, git, onDisk, statOf } from './git';
import { LINK } from './snapshot';
import { ALL_IS_CODE, type NotCode, nestedAt } from './status';
import { type Nested, withStore } from './store';

const SLOW = { timeout: 600_000 };

function copyFromCheckout(repo: Repo, paths: readonly string[], folder: string): void {
  for (const path of repo.root === folder ? [] : paths.filter((each) => statOf(repo.root, each)?.isFile())) {
    mkdirSync(onDisk(folder, dirname(path)), { recursive: true });
    rmSync(onDisk(folder, path), { force: true });
    copyFileSync(onDisk(repo.root, path), onDisk(folder, path), constants.COPYFILE_FICLONE);
  }
}

function exportTree(repo: Nested, tree: string, folder: string, only?: readonly string[]): string[] {
  const wanted = only && new Set(only);
  const inside = (path: string): string[] | undefined =>
    wanted?.has(path)
      ? undefined
      : only?.flatMap((each) => (each.startsWith(`${path}/`) ? each.slice(path.length + 1) : []));
  return withStore(repo, (run) => {
    run(['read-tree', tree], [], { config: ['core.sparseCheckout=false', 'index.sparse=false'] });
    const entries = fields(run(['ls-files', '-z', '--stage'])).map((line) => {
      const [mode, id = ''] = line.split(' ');
      return { mode, id, path: line.slice(line.indexOf('\t') + 1) };
    });
    const files = entries.flatMap(({ mode, path }) => (mode !== LINK && (wanted?.has(path) ?? true) ? [path] : []));
    // Only a pointer is kept of a file in Git LFS, and fetching its content could need the network.
    const large = new Set(fields(run(['ls-files', '-z', '--', ':(attr:filter=lfs)'])));
    const [pointers, plain] = [files.filter((path) => large.has(path)), files.filter((path) => !large.has(path))];
    run(['checkout-index', '-f', `--prefix=${folder}/`, '-z', '--stdin'], plain, SLOW);
    copyFromCheckout(repo, pointers, folder);
    const absent = entries.flatMap(({ mode, id, path }) => {
      if (mode !== LINK || inside(path)?.length === 0) return [];
      const child = isStandIn(id) ? undefined : nestedAt(repo, path);
      let missing = [path];
      if (child)
        succeeds(
          () => (missing = exportTree(child, id, join(folder, path), inside(path)).map((each) => `${path}/${each}`)),
        );
      return missing;
    });
    return [...absent, ...pointers.filter((path) => repo.root === folder || !statOf(folder, path))];
  });
}

/**
 * Writes the code at a mark into `folder`, or `only` some paths of it, with submodules. It deletes nothing. Tracked plans
 * and Git LFS files are copied as they are now. Returns the paths for which the mark has no content.
 */
export function exportMark(
  repo: Repo,
  mark: Mark,
  folder: string,
  notCode: NotCode,
  only?: readonly string[],
): string[] {
  mkdirSync(folder, { recursive: true });
  if (!only && notCode.pathspecs.length > 0)
    copyFromCheckout(repo, fields(git(repo.root, ['ls-files', '-z', '--', ...notCode.pathspecs])), folder);
  return exportTree(
    repo,
    withStore(repo, (run) => treeOf(repo, run, mark, notCode)),
    folder,
    only,
  );
}

/** A file's text at a mark. Undefined if it was not there, was not read, or lies in a nested repository. */
export function fileAt(repo: Repo, mark: Mark, path: string): string | undefined {
  let text: string | undefined;
  withStore(repo, (run) =>
    succeeds(() => (text = run(['cat-file', 'blob', `${treeOf(repo, run, mark, ALL_IS_CODE)}:${path}`]))),
  );
  return text;
}
