import { changedLines, type FileDiff } from '../../lib/diff';
import { oneLine } from '../../lib/text/excerpt';
import { TEST_FILE } from './sort-change';

const TEST_CASE = /^\s*(?:(?:it|test)(?:\.\w+)?\s*\(|(?:async )?def test_|func Test|#\[(?:\w+::)?test\]|@Test\b)/;
const SKIPPED =
  /\b(?:it|test|describe|suite)\.(?:skip|todo|only)\b|\bx(?:it|describe)\(|\b(?:skip|todo): ?(?:true|['"])|@(?:pytest\.mark|unittest)\.(?:skip|xfail)|\b(?:t|pytest)\.[sS]kip\w*\(|#\[ignore|@(?:Disabled|Ignore)\b/;
const STUB = /\b(?:TODO|FIXME|XXX)\b|not[ _]?(?:yet )?implemented|\b(?:todo|unimplemented)!\(/i;
const TEST_SCRIPT = /^\s*"test"\s*:/;
const MAX_FLAGS = 40;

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
  return all.length > MAX_FLAGS ? [...all.slice(0, MAX_FLAGS), `and ${all.length - MAX_FLAGS} more`] : all;
}
