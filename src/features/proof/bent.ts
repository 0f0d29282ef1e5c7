import { posix } from 'node:path';
import { without } from '../../lib/list';
import type { TestResult } from '../checks/runners/runner';
import { type Edit, type Edits, isReal, isSource, RUNNER_SETTINGS } from './edits';
import { ASSERTS, DECLARES_TEST, IMPORTS, MISSING_NAME, SKIPS } from './syntax';

const SNAPSHOT = /\.(snap|ambr|golden|approved\.\w+)$|(^|\/)_*snapshots_*\//;
const DECLARES_HELPER =
  /^\s*(?:@(?:pytest\.(?:fixture|mark\.parametrize)|mock|patch)|(?:export |async |static |pub )*(?:function|def|class|func|fn|void|type) |(?:export )?const \w+ =|RUN_TEST|#\[cfg\(test)/;
const BEGINS_ASSERTION = /^\s+(?:await |self\.)?(?:assert(?![\w.]+ = )|expect\(|require\.)/;
/** It reaches beyond the test that it stands in. */
const REACHES_FAR =
  /^(?:(?:vi|jest|mock)\.|(?:before|after)\w*\(|[\w.[\]'"]+ = |return\b)|autouse|\b(?:TestMain|setUp\w*|init)\(|\b[eE]xit\(/;
/** In a file with other jobs too, the lines that bear on which tests run and what counts as a pass. */
const STEERS_TESTS =
  /\b(?:addopts|testpaths|norecursedirs|python_(?:files|classes|functions)|xfail_strict|filterwarnings|collect_ignore\w*|pytest_(?:collection|ignore|runtest|sessionfinish|pyfunc)\w*|test(?:Match|Regex|PathIgnorePatterns|NamePattern)|moduleNameMapper|setupFiles\w*|passWithNoTests|(?:auto|doc)?tests? ?= ?false|default-members|skipTests|testFailureIgnore|ignoreFailures|WILL_FAIL|DISABLED|node-options)\b|--(?:deselect|ignore|test-(?:name|skip)-pattern)|\|\| *(?:true|:|exit 0)/;
const SELECTS_TESTS = /exclude|ignore|include|alias|pattern|spec|grep|mock/i;
const VALUE = /(["'`]).*?\1|\b(?:\d[\d.]*|true|false|True|False|None|null|nil)\b|[=!]=|\b(?:to[A-Z]|assert[._A-Z])\w*/g;
const RUNS_TESTS =
  /"(?:pre|post)?test(?::[\w:-]+)?"\s*:|\b(?:pytest|unittest|ctest|add_test)\b(?![-"'>=~])|\b(?:go|cargo|npm) test\b|--test\b/;

const ownLines = (lines: readonly string[]): string[] => lines.filter((line) => !IMPORTS.test(line));
const bare = (line: string): string => line.trim().replace(/,$/, '');

function lost({ added, removed }: Pick<Edit, 'added' | 'removed'>): string[] {
  const kept = new Set(added.map(bare));
  return removed.filter((line) => !kept.has(bare(line)));
}

function steers(edit: Edit): boolean {
  const { path, created, added, removed } = edit;
  const gained = lost({ added: removed, removed: added });
  const selects = (line: string): boolean => SELECTS_TESTS.test(line) || STEERS_TESTS.test(line);
  if (RUNNER_SETTINGS.test(path)) return isReal(edit) && (!created || gained.some(selects));
  if (path.endsWith('conftest.py'))
    return gained.some((line) => STEERS_TESTS.test(line) || SKIPS.test(line) || /autouse/.test(line));
  if (created) return false;
  const narrows = (line: string): boolean =>
    STEERS_TESTS.test(line) ||
    (/vite\.config|package\.json/.test(path) && /\b(exclude|ignore|spec|grep)"?:/.test(line));
  // A command or list that only gained more at its end still runs what it ran.
  const grew = (line: string): boolean => gained.some((now) => now.startsWith(`${line.replace(/",?$/, '')} && `));
  return gained.some(narrows) || lost(edit).some((line) => (RUNS_TESTS.test(line) || narrows(line)) && !grew(line));
}

/** What the diff alone shows. `hadTests` is false for a project that is getting its first. */
export const bentOnSight = ({ tests, settings }: Edits, hadTests: () => boolean): string[] => [
  ...tests
    .filter(({ path, created, binary, removed }) => SNAPSHOT.test(path) && !created && (binary || removed[0]))
    .map(({ path }) => `${path} (snapshot changed)`),
  ...settings.flatMap((edit) => (steers(edit) && hadTests() ? `${edit.path} (runner settings changed)` : [])),
];

/** It cannot alter a test that was there: it adds assertions, or whole tests or helpers, each with a new name. */
function onlyAdds(edit: Edit, after: string): boolean {
  const { path, from, binary, added, removed, starts } = edit;
  const isTwice = (line: string): boolean =>
    /^\s*(async )?(def test|class )/.test(line) && after.split(line.replace(/\(.*/, '(')).length > 2;
  const source = (line: string): string => line.match(/['"].*['"]|(?<=from )\S+/)?.[0] ?? line.trim();
  const sameImports = removed.every((line) => IMPORTS.test(line) && added.some((now) => source(now) === source(line)));
  const asserts = (line: string): boolean =>
    (BEGINS_ASSERTION.test(line) || (path.endsWith('.go') && /^\t+if .*\{$/.test(line))) &&
    !added.some((each) => /\b(return|continue|break|try|Exit)\b/.test(each));
  const beginsWhole = (line: string): boolean =>
    [DECLARES_TEST, DECLARES_HELPER, IMPORTS].some((pattern) => pattern.test(line)) || asserts(line);
  const altersOthers = (line: string): boolean => SKIPS.test(line) || REACHES_FAR.test(line) || isTwice(line);
  return path === from && !binary && sameImports && starts.every(beginsWhole) && !added.some(altersOthers);
}

const SHARES_STATE = /\bglobal(This)?\b|^\s*\w+(\.\w+|\[.*\])+ = |setattr|mock|putenv|setenv/i;

/** It adds whole tests, and nothing that could take the place of a name that another test uses. */
export function onlyAddsTests(edit: Edit, after: string): boolean {
  const { path, created, added, starts } = edit;
  if (!isSource(path) || !onlyAdds(edit, after) || added.some((line) => SHARES_STATE.test(line))) return false;
  if (created) return DECLARES_TEST.test(after);
  const names = (line: string): boolean =>
    !DECLARES_TEST.test(line) && (DECLARES_HELPER.test(line) || IMPORTS.test(line));
  return starts.every((line) => DECLARES_TEST.test(line)) && !added.some((line) => /^\S/.test(line) && names(line));
}

/** The edits whose earlier version has to be run to see whether it still passes. */
export const mayBeBent = ({ tests }: Edits, read: (path: string) => string | undefined): Edit[] =>
  tests
    .filter(({ created, path }) => !created && !SNAPSHOT.test(path))
    .filter((edit) => (isReal(edit) || edit.path !== edit.from) && !onlyAdds(edit, read(edit.path) ?? ''));

const assertions = (lines: readonly string[]): number => ownLines(lines).filter((line) => ASSERTS.test(line)).length;

const lostAssertions = (tests: readonly Edit[]): boolean =>
  assertions(tests.flatMap(({ added }) => added)) < assertions(tests.flatMap(({ removed }) => removed));

type Side = 'added' | 'removed';

/** The tests follow a rename or a new signature: each value and assertion that they had is still there. */
function onlyFollows(tests: readonly Edit[]): boolean {
  const lines = (side: Side): string[] => ownLines(tests.flatMap((edit) => edit[side]));
  const calls = (side: Side): string[] => lines(side).flatMap((line) => line.match(/\w+(?=\()/g) ?? []);
  // A failure's message often names the function that was called.
  const renamed = new Set([...without(calls('removed'), calls('added')), ...without(calls('added'), calls('removed'))]);
  const unnamed = (value: string): string =>
    /^["'`]/.test(value) ? value.replace(/\w+/g, (word) => (renamed.has(word) ? '_' : word)) : value;
  const values = (side: Side): string[] =>
    lines(side)
      .filter((line) => !DECLARES_TEST.test(line) || ASSERTS.test(line))
      .flatMap((line) => line.match(VALUE)?.map(unnamed) ?? []);
  const exits = (lines: readonly string[]): number =>
    lines.filter((line) => SKIPS.test(line) || /\breturn;?$/.test(line)).length;
  const skips = tests.some(({ added, removed }) => exits(added) > exits(removed));
  return !skips && !lostAssertions(tests) && without(values('removed'), values('added')).length === 0;
}

/** Where tests cannot be told apart or run, the files are judged by their text. */
export const bentByText = ({ tests }: Edits, edited: readonly Edit[]): string[] =>
  onlyFollows(tests)
    ? []
    : edited.map(({ path, from, deleted }) => (deleted ? `${from} (deleted)` : `${path} (edited)`));

/** Compares the earlier version of the tests with today's, both run on today's code. */
export function bentInRuns(
  edits: Edits,
  edited: readonly Edit[],
  earlier: readonly TestResult[],
  now: readonly TestResult[],
): string[] {
  const byId = new Map(now.map((test) => [test.id, test]));
  const earlierIds = new Set(earlier.map(({ id }) => id));
  const arrived = now.filter(({ id, status }) => !earlierIds.has(id) && status !== 'skipped');
  const moved = new Map(arrived.map((test) => [test.name, test]));
  const went = earlier.filter(({ id, status }) => status !== 'skipped' && !byId.has(id));
  const follows = onlyFollows(edits.tests);
  const wasReplaced = arrived.length >= went.length && !lostAssertions(edits.tests);
  const bent = earlier.flatMap((test) => {
    const today = byId.get(test.id) ?? moved.get(test.name);
    if (test.status === 'skipped' || today?.status === 'failed') return [];
    if (today?.status === 'skipped') return `${test.id} (skipped)`;
    if (test.status === 'passed') return today || wasReplaced ? [] : `${test.id} (gone)`;
    if (follows && (test.loadError || MISSING_NAME.test(test.failure ?? ''))) return [];
    // Go names only the folder of a package that does not build.
    const inPackage = test.name ? [] : edited.filter(({ path }) => posix.dirname(path) === test.file);
    if (inPackage[0]) return bentByText(edits, inPackage);
    return `${test.id} (${today || now.some(({ file }) => !test.name && file === test.file) ? 'edited to fit' : 'gone'})`;
  });
  const thinned =
    bent.length === 0 && edits.code[0] && lostAssertions(edits.tests)
      ? edited.filter((edit) => isSource(edit.path) && lostAssertions([edit]))
      : [];
  return [...bent, ...thinned.map(({ path }) => `${path} (fewer assertions)`)];
}

export const assertsSomething = ({ tests }: Edits): boolean =>
  tests.some(({ path, added }) => !isSource(path) || assertions(added) > 0);
