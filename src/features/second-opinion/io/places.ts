import { existsSync, readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { diffFiles } from '../../../lib/diff';
import { pathWithin } from '../../../lib/text/paths';
import { isFile } from '../../../system/files';
import { tryGit } from '../../../system/git/git';
import type { Document } from './documents';
import type { Change } from './subject';

/** A finding's path as the repository spells it, and what is wrong with its place, if anything. */
export type Locate = (path: string, line: number) => { path: string; misplaced?: 'no such file' | 'no such line' };

type LineCount = (path: string) => number | undefined;

function linesIn(content: string | Buffer): number {
  let [lines, from] = [0, 0];
  while (from < content.length) {
    lines++;
    from = content.indexOf('\n', from) + 1 || content.length;
  }
  return lines;
}

function locator(root: string, count: LineCount): Locate {
  const known = new Map<string, number | undefined>();
  const linesOf: LineCount = (path) => (known.has(path) ? known : known.set(path, count(path))).get(path);
  return (given, line) => {
    if (given === '') return { path: '' };
    const spellings = [given, given.replace(/^[ab]\//, '')].map(
      (path) => pathWithin(root, resolve(root, path)) ?? path,
    );
    const path = spellings.find((each) => linesOf(each) !== undefined);
    if (path === undefined) return { path: given, misplaced: 'no such file' };
    return line < 0 || line > (linesOf(path) ?? 0) ? { path, misplaced: 'no such line' } : { path };
  };
}

export function placesInChange({ repo: { root }, tip, subject }: Change): Locate {
  const deleted = new Map(diffFiles(subject.diff).flatMap((file) => (file.deleted ? [[file.path, file.text]] : [])));
  return locator(root, (path) => {
    const full = resolve(root, path);
    if (path.includes('\0') || pathWithin(root, full) === undefined) return undefined;
    // A finding may well be about a file that the change removes.
    const gone = deleted.get(path);
    if (gone) return Number(gone.match(/\n@@ -1,(\d+)/)?.[1] ?? 1);
    if (!tip) return isFile(full) ? linesIn(readFileSync(full)) : existsSync(full) ? 0 : undefined;
    const { ok, out } = tryGit(root, ['cat-file', '-p', `${tip}:${path}`]);
    return ok ? linesIn(out) : undefined;
  });
}

export const placesInDocuments = (cwd: string, documents: readonly Document[]): Locate =>
  locator(cwd, (path) => {
    const document = documents.find(({ name }) => resolve(cwd, name) === resolve(cwd, path));
    return document && linesIn(document.text);
  });
