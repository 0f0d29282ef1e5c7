import { posix } from 'node:path';
import { changedLines, diffFiles, type FileDiff } from '../../lib/diff';
import { isLockfile, looksSecret } from '../../lib/file-kinds';
import { count, fewOf, oneLine } from '../../lib/text/excerpt';

const TEST_CASE = /^\s*(?:(?:it|test)(?:\.\w+)?\s*\(|(?:async )?def test_|func Test|#\[(?:\w+::)?test\]|@Test\b)/;
const SKIPPED =
  /\b(?:it|test|describe|suite)\.(?:skip|todo|only)\b|\bx(?:it|describe)\(|\b(?:skip|todo): ?(?:true|['"])|@(?:pytest\.mark|unittest)\.(?:skip|xfail)|\b(?:t|pytest)\.[sS]kip\w*\(|#\[ignore|@(?:Disabled|Ignore)\b/;
const STUB = /\b(?:TODO|FIXME|XXX)\b|not[ _]?(?:yet )?implemented|\b(?:todo|unimplemented)!\(/i;
const TEST_SCRIPT = /^\s*"test"\s*:/;
const MAX_FLAGS = 40;

export const atMost = (most: number, lines: readonly string[]): string[] =>
  lines.length > most ? [...lines.slice(0, most), `and ${lines.length - most} more`] : [...lines];

/** What a reviewer should not have to find alone: stubs, and tests that were skipped or deleted. */
export function diffFlags(files: readonly FileDiff[]): string[] {
  const flags: string[] = [];
  const removedTests = new Map<string, string>();
  const addedTests = new Set<string>();
  for (const file of files) {
    const { path } = file;
    if (file.deleted && TEST_FILE.test(path)) flags.push(`${path} deleted test file`);
    for (const { added, line, text: whole } of changedLines(file)) {
      const text = whole.slice(0, 400);
      if (TEST_CASE.test(text) && added) addedTests.add(text.trim());
      else if (TEST_CASE.test(text)) removedTests.set(text.trim(), `${path} deleted or renamed test: ${oneLine(text)}`);
      if (!added) {
        if (path.endsWith('package.json') && TEST_SCRIPT.test(text)) flags.push(`${path} the test script changed`);
      } else if (SKIPPED.test(text)) flags.push(`${path}:${line} skipped test: ${oneLine(text)}`);
      else if (STUB.test(text) && !path.endsWith('.md')) flags.push(`${path}:${line} possible stub: ${oneLine(text)}`);
    }
  }
  const all = [...[...removedTests].flatMap(([test, flag]) => (addedTests.has(test) ? [] : [flag])), ...flags];
  return atMost(MAX_FLAGS, all);
}

type Read = (path: string) => string | undefined;

/** A change as reviewers get it. */
export interface SortedChange {
  /** Quoted in full, source first. */
  readonly files: readonly FileDiff[];
  /** A line for each of the other files. */
  readonly summaries: readonly string[];
  /** Those of the others that someone should have read. */
  readonly unshown: readonly string[];
}

const GENERATED_NAME =
  /(^|\/)(dist|generated|__generated__)\/|\.(min\.(js|css)|map|snap|pb\.go|g\.dart)$|_pb2\.py$|\.(gen|generated)\./;
const GENERATED_MARK = /@generated|\b(auto-?generated|code generated)\b/i;
const DATA = /\.(csv|tsv|jsonl?|ndjson|svg|xml|txt|po|ipynb|log)$|(^|\/)(fixtures?|testdata|vendor)\//i;
const MEDIA = /\.(png|jpe?g|gif|webp|avif|ico|bmp|tiff?|pdf|woff2?|[ot]tf|eot|mp[34]|wav|ogg|webm|mov)$/i;
const TEST_FILE = /(^|\/)(tests?|specs?|__tests__)\/|[._-](test|spec)\.|(^|\/)test_[^/]*$/i;

/** Below these sizes a file is quoted whatever it is, so that a name or a header cannot hide a few lines of code. */
const SMALL_LOCKFILE = 4000;
const SMALL = 20_000;

function size(file: FileDiff): string {
  const lines = changedLines(file);
  const added = lines.filter((line) => line.added).length;
  return `${count(added, 'line')} added, ${lines.length - added} removed`;
}

/** What matters in a lockfile is where its packages come from. */
function sources(file: FileDiff): string {
  const hosts = changedLines(file).flatMap(
    ({ added, text }) => (added && text.match(/\w:\/\/(?:[^/@\s]*@)?([\w.-]+)/)?.[1]) || [],
  );
  return hosts.length > 0 ? `; the added lines point to ${fewOf([...new Set(hosts)], 20)}` : '';
}

/** Why a file is not quoted, if it is not. `missed`: that leaves something unreviewed. */
function summaryOf(file: FileDiff, read: Read): { text: string; missed: boolean } | undefined {
  const { path, from, text, created, deleted, binary } = file;
  if (looksSecret(path) || looksSecret(from))
    return { text: 'may hold secrets, so it is not quoted', missed: !deleted };
  const needsReading = !deleted && !MEDIA.test(path) && !isLockfile(path);
  if (binary) return { text: `binary, ${deleted ? 'deleted' : 'not shown'}`, missed: needsReading };
  if (isLockfile(path) && text.length > SMALL_LOCKFILE)
    return { text: `a lockfile, ${size(file)}${sources(file)}`, missed: false };
  if (text.length <= SMALL) return undefined;
  if (deleted) return { text: `deleted, ${size(file)}`, missed: false };
  if (!GENERATED_NAME.test(path) && !GENERATED_MARK.test(read(path)?.slice(0, 600) ?? '')) return undefined;
  // Only what counted as generated before this change is taken on trust.
  const newlyMarked = changedLines(file).some(
    ({ added, line, text }) => added && line < 20 && GENERATED_MARK.test(text),
  );
  return { text: `generated, ${size(file)}`, missed: created || from !== path || newlyMarked };
}

/** Source, tests, documents, deleted files, data, and last what a program wrote. */
function rank({ path, deleted }: FileDiff): number {
  const isData = DATA.test(path) && posix.basename(path) !== 'package.json';
  const isMade = isLockfile(path) || GENERATED_NAME.test(path);
  return [true, TEST_FILE.test(path), /\.(mdx?|rst|adoc)$/i.test(path), deleted, isData, isMade].lastIndexOf(true);
}

export function sortChange(diff: string, read: Read): SortedChange {
  const all = diffFiles(diff).map((file) => ({ file, summary: summaryOf(file, read) }));
  return {
    files: all.flatMap(({ file, summary }) => (summary ? [] : [file])).sort((a, b) => rank(a) - rank(b)),
    summaries: all.flatMap(({ file, summary }) => (summary ? [`${file.path}: ${summary.text}`] : [])),
    unshown: all.flatMap(({ file, summary }) => (summary?.missed ? [file.path] : [])),
  };
}

/** A file that is too long for one reviewer, cut between lines. Each piece has the file's header. */
function pieces(file: FileDiff, room: number): FileDiff[] {
  if (Buffer.byteLength(file.text) <= room) return [file];
  const header = file.text.slice(0, file.text.indexOf('\n@@') + 1);
  const texts = [header];
  let used = Buffer.byteLength(header);
  // A line of its own can be too long, as in minified code.
  for (const [row] of file.text.slice(header.length).matchAll(/[^\n]{1,2000}\n?|\n/gu)) {
    used += Buffer.byteLength(row);
    if (used > room) {
      texts.push(`${header}@@ continued @@\n`);
      used = Buffer.byteLength(texts.at(-1) + row);
    }
    texts[texts.length - 1] += row;
  }
  return texts.map((text) => ({ ...file, text }));
}

/** The files in order, in shares of at most `room` bytes. There is always one. */
export function inParts(files: readonly FileDiff[], room: number): FileDiff[][] {
  const parts: FileDiff[][] = [[]];
  let left = room;
  for (const file of files.flatMap((each) => pieces(each, room))) {
    const bytes = Buffer.byteLength(file.text);
    if (bytes > left) {
      parts.push([]);
      left = room;
    }
    parts.at(-1)?.push(file);
    left -= bytes;
  }
  return parts;
}
