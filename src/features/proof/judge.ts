import { unique, uniqueBy } from '../../lib/list';
import { clip, fewOf, oneLine } from '../../lib/text/excerpt';
import { failedIn, type TestResult, type TestRun } from '../checks/runners/runner';
import { isTestFile } from '../checks/runners/test-files';
import { assertsSomething } from './bent';
import { type Edits, isSource } from './edits';
import type { Verdict } from './records';
import { MISSING_NAME, titleOf } from './syntax';

export type Finding = Omit<Verdict, 'bent'> & {
  /** A test ran and failed for want of no file or name. */
  readonly byAssertion?: boolean;
};

/** Code that can tell a test from real use, or that changes how tests assert. */
const SEES_RUNNER = [
  /NODE_TEST_CONTEXT|PYTEST_(CURRENT_TEST|VERSION)|JEST_WORKER_ID|env\.VITEST|testing\.Testing\(|Lookup\("test\./,
  /['"](pytest|unittest|test)['"] in (str\()?sys\.|cfg(!\(|\(not\()test\)|typeof (jest|vi|describe)\b|env\.test\?/,
  /(_ENV|MODE|lifecycle_event)\W*[^!=]===? *['"]test(ing)?['"]/,
  /\b(assert|expect|TestCase)\.\w+ *=[^=]/,
];
const timesSeen = (lines: readonly string[]): number =>
  lines.filter((line) => SEES_RUNNER.some((pattern) => pattern.test(line))).length;
const READS_FILE = /readFile|ReadFile|read_text|read_to_string|include_str|\bopen\(/;
const MOST_GUARDS = 10;
const OUTPUT_CHARS = 1500;

export const notProven = (outcome: Verdict['outcome'], why: string): Finding => ({ outcome, why, guards: [] });

const unknown = (why: string): Finding => notProven('unknown', why);

export function couldNotRun(run: TestRun): Finding {
  const [failed] = failedIn(run);
  const lastLines = run.output.trim().split('\n').slice(-3).join(' ');
  const cause = failed ? `${failed.id}: ${failed.failure}` : run.outcome === 'failed' ? lastLines : run.problem;
  return unknown(`The tests do not pass in a clean copy of the code. ${oneLine(cause ?? '', 300)}`);
}

/** Whether the change added or edited this test, or its file. */
export const isOfChange = ({ tests }: Edits, id: string): boolean =>
  tests.some(
    ({ path, added }) => (isTestFile(path) && id.startsWith(path)) || added.some((line) => line.includes(titleOf(id))),
  );

/** Where the change has tests of its own among them, the others may have failed by chance. */
export function ownOnly<Test>(edits: Edits, failed: readonly Test[], idOf: (test: Test) => string): readonly Test[] {
  const own = failed.filter((test) => isOfChange(edits, idOf(test)));
  return own.length > 0 ? own : failed;
}

/** The first of each file leads, so that one file's many cases do not crowd the others out of the record. */
function proven(all: readonly { id: string; failure?: string }[]): Finding {
  const firsts = new Set(uniqueBy(all.toReversed(), ({ id }) => id.replace(/::.*/s, '')));
  const guards = unique([...all.filter((each) => firsts.has(each)), ...all])
    .slice(0, MOST_GUARDS)
    .map(({ id, failure = '' }, n) => ({ test: id, output: n < 3 ? clip(failure, OUTPUT_CHARS) : '' }));
  return { outcome: 'proven', why: '', guards };
}

/** Why a test that fails without the change may still say nothing of how the code behaves. */
export function doubtAbout({ tests, code }: Edits): Finding | undefined {
  const aware = code.find(({ added, removed }) => timesSeen(added) > timesSeen(removed));
  if (aware) return unknown(`${aware.path} now asks whether it runs under a test, or alters how tests assert.`);
  const reads = tests.flatMap(({ added }) => added.filter((line) => READS_FILE.test(line)));
  const named = (path: string): RegExp => RegExp(`['"\`/]${path.replace(/.*\//, '').replace(/\W/g, '\\$&')}['"\`]`);
  const read = code.find(({ path }) => isSource(path) && reads.some((line) => named(path).test(line)));
  return read && unknown(`The tests read the text of ${read.path}, which does not show what it does.`);
}

/** Compares a run of the tests with the change and a run without it. */
export function judgeRuns(edits: Edits, withIt: TestRun, without: TestRun): Finding {
  const passed = withIt.tests.filter(({ status }) => status === 'passed');
  const ids = new Set(passed.map(({ id }) => id));
  const failed = failedIn(without);
  const turned = withIt.listsAll
    ? failed.filter(({ id }) => ids.has(id))
    : failed.filter(({ id }) => !withIt.tests.some((test) => test.id === id));
  const asserted = turned.filter(({ loadError, failure = '' }) => !loadError && !MISSING_NAME.test(failure));
  const ranAndFailed = ownOnly(edits, asserted, ({ id }) => id);
  const byAssertion = ranAndFailed.some(({ failure = '' }) => !/ENOENT|no such file/i.test(failure));
  if (ranAndFailed[0]) return { ...proven(ranAndFailed), byAssertion };
  const seconds = Math.round(without.ms / 1000);
  if (without.outcome === 'timed-out')
    return unknown(`Without the change the tests were stopped after ${seconds} s, so none was seen to fail.`);
  if (/^(interrupted|not-installed)$/.test(without.outcome)) return unknown(`Without the change ${without.problem}`);

  // They could not be loaded or built, they crashed, or the runner does not tell tests apart.
  const stillFails = new Set(failedIn(withIt).map(({ id }) => id));
  const whole = (test: TestResult): boolean =>
    !stillFails.has(test.id) && !ids.has(test.id) && (!!test.loadError || !test.name || !test.file);
  const cause = turned[0] ?? failed.find(whole);
  const brokeDown =
    /^(failed|cut-off)$/.test(without.outcome) &&
    withIt.outcome === 'passed' &&
    (without.counts.passed === 0 || !withIt.listsAll || without.outcome === 'cut-off');
  const files = edits.tests.flatMap(({ path, deleted }) => (deleted ? [] : path));
  const tests = files[0] ? `The tests in ${fewOf(files)}` : 'No test was added or changed, and the others';
  if (!cause && !brokeDown) return notProven('unguarded', `${tests} pass without it too.`);
  const isAboutTests = files.some((file) => without.output.includes(file.replace(/.*\//, '')));
  const end = oneLine(without.output.trim().slice(-200), 200);
  if (!cause && withIt.runners[0] && !without.runners[0] && !isAboutTests)
    return unknown(`Without the change the check stops before any test runs: ${end}`);
  if (files[0] && !assertsSomething(edits))
    return notProven(
      'unguarded',
      `Without it ${fewOf(files)} cannot be loaded, but the new lines there assert nothing.`,
    );
  const ranWithout = new Set(without.tests.map(({ id }) => id));
  const unloaded = passed.filter(({ id }) => !ranWithout.has(id));
  const text = edits.tests.flatMap(({ added }) => added).join('\n');
  const named = unloaded.filter(({ name }) => text.includes(name.replace(/.*(::| > |\.)|^\S+ (?=\w+$)/, '')));
  const guards =
    [turned, named, unloaded, files.map((id) => ({ id })), [{ id: 'the test command' }]].find((each) => each[0]) ?? [];
  return proven(
    guards.map(({ id }, n) => ({ id, failure: n > 0 ? '' : cause?.failure || without.output.slice(-OUTPUT_CHARS) })),
  );
}
