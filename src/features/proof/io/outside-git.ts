import { statSync } from 'node:fs';
import { join, posix } from 'node:path';
import type { Repo } from '../../../core/run/code';
import { readText } from '../../../system/files';
import { fields, tryGit } from '../../../system/git/git';
import type { Ignored } from '../../checks/io/runners/ignored';
import { parsed } from '../../checks/runners/runner';
import { isTestFile } from '../../checks/runners/test-files';
import { type Edits, isGenerated, isSource } from '../edits';
import { IMPORTS } from '../syntax';

/** The word by which other code would name a file. */
export function stemOf(path: string): string {
  const stem = posix.basename(path).replace(/(?<=.)\..*/, '');
  return /^(index|__init__|mod)$/.test(stem) ? posix.basename(posix.dirname(path)) : stem;
}

/** The files that hold one of the words. `where` narrows the search as `git grep` allows. */
export function filesNaming(
  { root }: Repo,
  words: readonly string[],
  where: readonly string[] = ['--untracked'],
): string[] {
  if (words.length === 0) return [];
  return fields(tryGit(root, ['grep', '-lzIwF', '-f', '-', ...where], { input: words.join('\n') }).out);
}

export const testsNaming = (repo: Repo, words: readonly string[]): string[] =>
  filesNaming(repo, words, ['--untracked', '--', ':(icase)*test*', ':(icase)*spec*']).filter(
    (path) => isTestFile(path) && isSource(path),
  );

const packageAt = (root: string, dir: string) =>
  parsed<{ name?: string; scripts?: Record<string, string> }>(readText(join(root, dir, 'package.json')) ?? '');

export interface Build {
  readonly command: string;
  readonly dir: string;
}

/** How the project makes an ignored folder, if it says. */
export function buildOf({ root }: Repo, { path, kind }: Ignored): Build | undefined {
  const [dir, name] = [posix.dirname(path), posix.basename(path)];
  if (kind === 'cmake')
    return /^[\w.-]+$/.test(name) ? { dir, command: `cmake -S . -B ${name} && cmake --build ${name} -j 4` } : undefined;
  if (kind !== 'built' && !/^(lib|es|esm|cjs|bin)$/.test(name)) return undefined;
  for (const each of [dir, '.']) {
    const script = ['build', 'compile'].find((script) => packageAt(root, each)?.scripts?.[script]);
    if (script) return { dir: each, command: `npm run ${script}` };
    if (/^build:/m.test(readText(join(root, each, 'Makefile')) ?? '')) return { dir: each, command: 'make build' };
  }
  return undefined;
}

/** The files in an ignored entry that seem to be part of the work: written during it, or imported by it. */
export function ignoredSource({ root }: Repo, { kind, files }: Ignored, edits: Edits, since: number): string[] {
  if (kind !== 'local') return [];
  const imports = [...edits.code, ...edits.tests].flatMap(({ added }) =>
    added.filter((line) => IMPORTS.test(line) || / from ['"]/.test(line)),
  );
  const words = new Set(imports.flatMap((line) => line.split(/[^\w-]+/)));
  const folderOf = (path: string): string => posix.basename(posix.dirname(path));
  const isImported = (path: string): boolean =>
    words.has(stemOf(path)) && (folderOf(path) === '.' || words.has(folderOf(path)));
  const code = edits.code.flatMap(({ added }) => added).join('\n');
  // A name such as `.env` is also the end of `process.env`, so it has to begin a string or follow a slash.
  const isData = (path: string, name = posix.basename(path)): boolean =>
    /^[^.].*\.\w+$/.test(name)
      ? code.includes(name)
      : name[0] === '.' && [...`'"\`/`].some((mark) => code.includes(mark + name));
  const isWork = (path: string, time: number): boolean =>
    isSource(path) ? time > since || isImported(path) : time > since && isData(path);
  return files.flatMap(([path, time]) =>
    isWork(path, time) && !isGenerated(path, readText(join(root, path))) ? path : [],
  );
}

/** The tests that use built output which is older than the changed code. `anyAge` takes in what can be built again. */
export function testsOfOldBuild(repo: Repo, ignored: readonly Ignored[], { code }: Edits, anyAge: boolean): string[] {
  const written = (path: string): number => statSync(join(repo.root, path), { throwIfNoEntry: false })?.mtimeMs ?? 0;
  const old = ignored.filter((entry) => {
    if (!entry.files[0] || (entry.kind !== 'built' && !buildOf(repo, entry))) return false;
    const [built, home] = [Math.max(...entry.files.map(([, time]) => time)), posix.dirname(entry.path)];
    return code.some(
      ({ path }) =>
        (home === '.' || path.startsWith(`${home}/`)) && ((anyAge && !!buildOf(repo, entry)) || written(path) >= built),
    );
  });
  const names = old.flatMap(({ path }) => {
    const name = packageAt(repo.root, posix.dirname(path))?.name;
    return [posix.basename(path), ...(name ? [`'${name}'`, `"${name}"`] : [])];
  });
  return testsNaming(repo, names);
}
