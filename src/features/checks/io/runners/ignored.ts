import { constants, cpSync, existsSync, lstatSync, mkdirSync, readdirSync, realpathSync, symlinkSync } from 'node:fs';
import { basename, dirname, join, relative, sep } from 'node:path';
import type { Repo } from '../../../../core/run/code';
import { orElse } from '../../../../lib/problem';
import { succeeds } from '../../../../system/files';
import { fields, git } from '../../../../system/git/git';
import { isTestFile } from '../../runners/test-files';

/** A file or folder that git ignores, and what a copy of the code should make of it. */
export interface Ignored {
  readonly path: string;
  /** `packages` are linked, `local` files can be copied, and `built` output belongs to the code that it was built from. */
  readonly kind: 'packages' | 'local' | 'built' | 'cmake';
  /** Its files with the times at which they were written. Empty for packages. */
  readonly files: readonly (readonly [path: string, time: number])[];
}

const MAX_FILES = 5000;
const MAX_BYTES = 100_000_000;
const CACHE =
  /(^|\/)(__pycache__|\.(pawl[\w-]*|worktrees|claude|git|\w+_cache|cache|tox|nox|gradle|hypothesis|nyc_output|turbo|idea|DS_Store|coverage)|coverage|htmlcov|target)(\/|$)|\.(pyc|log|tsbuildinfo)$/;
const PACKAGES = /^(node_modules|vendor|deps|Pods|\.bundle|\.yarn)$/;
const BUILT = /^(dist|build|_build|out|obj|\.next|\.output|\.build)$/;

/** Undefined past the limits, which keep a copy quick. */
function filesIn(root: string, top: string): Ignored['files'] | undefined {
  const files: [string, number][] = [];
  let bytes = 0;
  const walk = (path: string): boolean => {
    const stat = lstatSync(join(root, path), { throwIfNoEntry: false });
    if (!stat || CACHE.test(path)) return true;
    if (stat.isDirectory()) return readdirSync(join(root, path)).every((name) => walk(`${path}/${name}`));
    if (stat.isFile() || stat.isSymbolicLink()) files.push([path, stat.mtimeMs]);
    bytes += stat.size;
    return files.length <= MAX_FILES && bytes <= MAX_BYTES;
  };
  return orElse(() => walk(top), false) ? files : undefined;
}

export function ignoredIn({ root }: Repo): Ignored[] {
  const listed = fields(git(root, ['ls-files', '-z', '--others', '--ignored', '--exclude-standard', '--directory']));
  let outer = '\0';
  return listed.sort().flatMap((entry): Ignored[] => {
    if (entry.startsWith(outer) || CACHE.test(entry)) return [];
    const path = entry.replace(/\/$/, '');
    const has = (name: string): boolean => existsSync(join(root, path, name));
    // Git also lists a folder that merely has nothing else in it, such as a package with only its `node_modules` left.
    if (has('node_modules') && !PACKAGES.test(basename(path))) return [];
    outer = `${path}/`;
    if (has('CMakeCache.txt')) return [{ path, kind: 'cmake', files: [] }];
    if (has('pyvenv.cfg') || has('conda-meta') || PACKAGES.test(basename(path)))
      return [{ path, kind: 'packages', files: [] }];
    const files = has('.git') ? undefined : filesIn(root, path);
    return files?.[0] ? [{ path, kind: BUILT.test(basename(path)) ? 'built' : 'local', files }] : [];
  });
}

/** The test files that git holds or would add. */
export const testFilesIn = (root: string): string[] =>
  fields(git(root, ['ls-files', '-z', '--cached', '--others', '--exclude-standard'])).filter(isTestFile);

export function copyInto(copy: string, root: string, path: string): void {
  const options = { recursive: true, verbatimSymlinks: true, force: false, mode: constants.COPYFILE_FICLONE };
  succeeds(() => cpSync(join(root, path), join(copy, path), options));
}

/** Links each package by itself, so that caches are written in the copy and a workspace's packages are the copy's own. */
function linkModules(copy: string, root: string, folder: string): void {
  mkdirSync(join(copy, folder), { recursive: true });
  for (const entry of readdirSync(join(root, folder), { withFileTypes: true })) {
    const path = join(folder, entry.name);
    if (/^\.(cache|vite.*|tmp|package-lock\.json)$/.test(entry.name)) continue;
    if (/^(@|\.bin$)/.test(entry.name)) linkModules(copy, root, path);
    else
      succeeds(() => {
        const real = entry.isSymbolicLink() ? realpathSync(join(root, path)) : join(root, path);
        const isOwn = real.startsWith(root + sep) && !relative(root, real).split(sep).includes('node_modules');
        symlinkSync(isOwn || real === root ? join(copy, relative(root, real)) : real, join(copy, path), 'junction');
      });
  }
}

export function linkPackages(copy: string, root: string, path: string): void {
  succeeds(() => {
    mkdirSync(dirname(join(copy, path)), { recursive: true });
    if (basename(path) === 'node_modules') linkModules(copy, root, path);
    // Composer finds the project from where its own files really are.
    else if (existsSync(join(root, path, 'autoload.php'))) copyInto(copy, root, path);
    else symlinkSync(join(root, path), join(copy, path), 'junction');
  });
}
