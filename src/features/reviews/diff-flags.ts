import { oneLine } from '../../lib/text/excerpt';

const TEST_FILE = /(^|\/)(tests?|specs?|__tests__)\/|[._-](test|spec)\.|(^|\/)test_[^/]*$/i;
const TEST_CASE = /^\s*(?:(?:it|test)(?:\.\w+)?\s*\(|(?:async )?def test_|func Test|#\[(?:\w+::)?test\]|@Test\b)/;
const SKIPPED =
  /\b(?:it|test|describe|suite)\.(?:skip|todo|only)\b|\bx(?:it|describe)\(|\b(?:skip|todo): ?(?:true|['"])|@(?:pytest\.mark|unittest)\.(?:skip|xfail)|\b(?:t|pytest)\.[sS]kip\w*\(|#\[ignore|@(?:Disabled|Ignore)\b/;
const STUB = /\b(?:TODO|FIXME|XXX)\b|not[ _]?(?:yet )?implemented|\b(?:todo|unimplemented)!\(/i;
const TEST_SCRIPT = /^\s*"test"\s*:/;
const MAX_FLAGS = 40;

/** What a reviewer should not have to find alone: stubs, and tests that were skipped or deleted. */
export function diffFlags(diff: string): string[] {
  const flags: string[] = [];
  const removedTests = new Map<string, string>();
  const addedTests = new Set<string>();
  let [path, line, inHunk] = ['', 0, false];
  for (const row of diff.split('\n')) {
    const text = row.slice(1, 400);
    if (row.startsWith('diff --git ')) [path, inHunk] = [row.slice(row.lastIndexOf(' b/') + 3), false];
    else if (row.startsWith('@@')) [line, inHunk] = [Number(row.match(/\+(\d+)/)?.[1] ?? 1), true];
    else if (!inHunk) {
      if (row.startsWith('deleted file') && TEST_FILE.test(path)) flags.push(`${path} deleted test file`);
    } else if (row.startsWith('-')) {
      if (TEST_CASE.test(text)) removedTests.set(text.trim(), `${path} deleted or renamed test: ${oneLine(text)}`);
      if (path.endsWith('package.json') && TEST_SCRIPT.test(text)) flags.push(`${path} the test script changed`);
    } else if (row.startsWith('+')) {
      if (TEST_CASE.test(text)) addedTests.add(text.trim());
      const kind = SKIPPED.test(text)
        ? 'skipped test'
        : STUB.test(text) && !path.endsWith('.md')
          ? 'possible stub'
          : '';
      if (kind) flags.push(`${path}:${line} ${kind}: ${oneLine(text)}`);
      line++;
    } else if (row.startsWith(' ')) line++;
  }
  const all = [...[...removedTests].flatMap(([test, flag]) => (addedTests.has(test) ? [] : [flag])), ...flags];
  return all.length > MAX_FLAGS ? [...all.slice(0, MAX_FLAGS), `and ${all.length - MAX_FLAGS} more`] : all;
}
