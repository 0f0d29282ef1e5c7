import { type Counts, plain } from './runner';

export interface Summary {
  readonly runners: readonly string[];
  readonly outcome: 'passed' | 'failed' | 'no-tests';
  /** Go counts packages unless it is verbose. */
  readonly counts: Counts;
  /** The failed tests that the text names, as the runner prints them. A cut text may name only some. */
  readonly failed: readonly string[];
}

interface Format {
  readonly name: string;
  /** Matches each closing summary. */
  readonly summary: RegExp;
  readonly count?: (summary: string) => Counts;
  /** The first group that matched is the name. */
  readonly failed: RegExp;
  /** Shows a failure that the summary's numbers leave out. */
  readonly broke?: RegExp;
  /** Whether the text has the summaries of everything that ran, for a runner that prints several. */
  readonly whole?: (text: string) => boolean;
}

const sum = (text: string, pattern: RegExp): number =>
  [...text.matchAll(pattern)].reduce((total, match) => total + Number(match[1]), 0);
const times = (text: string, pattern: RegExp): number => text.match(pattern)?.length ?? 0;
const lessOthers = (total: number, failed: number, skipped: number): Counts => ({
  passed: Math.max(0, total - failed - skipped),
  failed,
  skipped,
});
const byWords = (text: string): Counts => ({
  passed: sum(text, /(\d+) x?pass(?:ed|ing)?\b/g),
  failed: sum(text, /(\d+) (?:fail(?:ed|ing)?|errors?)\b/g),
  skipped: sum(text, /(\d+) (?:skip(?:ped)?|pending|todo|ignored|xfailed)\b/g),
});

const FORMATS: readonly Format[] = [
  {
    name: 'node:test',
    summary: /^[#ℹ] pass \d+\n[#ℹ] fail \d+(\n[#ℹ] (cancelled|skipped|todo) \d+)*/gm,
    count: (text) => ({
      passed: sum(text, /pass (\d+)/g),
      failed: sum(text, /(?:fail|cancelled) (\d+)/g),
      skipped: sum(text, /(?:skipped|todo) (\d+)/g),
    }),
    failed: /^ *not ok \d+ - (?!.* # TODO)(.+)|^ *✖ (.+) \([\d.]+ms\)$/gm,
  },
  {
    name: 'vitest',
    summary: /^ +Tests {2}(\d+ \w.*\(\d+\)|no tests)$|^No test files found/gm,
    failed: /^ FAIL {2}(.+?)(?: \[ .* \])?$/gm,
    broke: /^ +Test Files .*failed|^ +(Type )?Errors {2}\d|^ERROR: Coverage/m,
    whole: (text) => /^ +(Test Files|Duration) |^No test/m.test(text),
  },
  {
    name: 'jest',
    summary: /^Tests: +.*\d+ total$|^No tests found, exiting/gm,
    failed: /^ {2}● (?!Console|Test suite failed)(.+)/gm,
    broke: /^Test Suites: .*failed|^Jest: .*threshold/m,
    whole: (text) => /^(Test Suites:|No tests found)/m.test(text),
  },
  {
    name: 'mocha',
    summary: /^ {2}\d+ passing \(\w+\)(\n {2}\d+ (pending|failing))*/gm,
    failed: /^ {4,}\d+\) (.+)/gm,
    // The number of failures comes after the number of passes, where `head` or `grep` may have cut it.
    whole: (text) => /passing \(\w+\)(\n.*pending)?\n(\n|.*failing)/.test(text),
  },
  {
    name: 'pytest',
    summary:
      /^(=+ )?(\d+ (subtests )?(passed|failed|skipped|deselected|xfailed|xpassed|errors?|warnings?|rerun),? |no tests ran )+in [\d.]+ ?s.*/gm,
    failed: /^(?:FAILED|ERROR) (\S+\.py\b.*?)(?: - .*)?$/gm,
    broke: /^!+ .*(Interrupt|Exit)|^FAIL Required test coverage/m,
  },
  {
    name: 'unittest',
    summary: /^Ran \d+ tests? in [\d.]+s\n\n(OK|FAILED|NO TESTS RAN).*/gm,
    count: (text) =>
      lessOthers(
        sum(text, /Ran (\d+)/g),
        sum(text, /(?:(?<!expected )failures|errors|successes)=(\d+)/g),
        sum(text, /(?:skipped|expected failures)=(\d+)/g),
      ),
    failed: /^(?:FAIL|ERROR): (\w+ \(.+?\))/gm,
  },
  {
    name: 'go',
    summary: /^(ok {2}|FAIL|\? {3})\t\S+[\t ].*/gm,
    count: (text) => ({ passed: times(text, /^ok(?!.*\[no tests)/gm), failed: times(text, /^FAIL/gm), skipped: 0 }),
    failed: /^ *--- FAIL: (\S+)/gm,
    broke: /^FAIL$/m,
  },
  {
    name: 'cargo',
    summary: /^test result: \w+\. .*|^error: could not compile .*test.*/gm,
    failed: /^test (.+) \.\.\. FAILED$|^---- (.+) stdout ----$/gm,
    broke: /^error: (could not compile|(doc)?test failed|\d+ targets? failed)/m,
    // A tail shows the last target alone. With none of its tests run, that says nothing of the others.
    whole: (text) => /^ +Finished |^test result: ok\. [1-9]/m.test(text),
  },
  {
    name: 'ctest',
    summary: /^\d+% tests passed, \d+ tests? failed out of \d+|^No tests were found!!!/gm,
    count: (text) => lessOthers(sum(text, /out of (\d+)/g), sum(text, /(\d+) tests? failed/g), 0),
    failed: /^\s+\d+ - (.+) \((?!Skipped|Disabled)[\w ]+\)/gm,
  },
  {
    name: 'maven',
    summary: /^(\[\w+\] )?Tests run: \d+, Failures: \d+, Errors: \d+, Skipped: \d+$/gm,
    count: (text) =>
      lessOthers(sum(text, /run: (\d+)/g), sum(text, /(?:Failures|Errors): (\d+)/g), sum(text, /Skipped: (\d+)/g)),
    failed: /^\[ERROR\] {3}(\w+\.\w+)/gm,
    broke: /BUILD FAILURE/,
  },
];

/** A wrapper says that something failed, which need not be a test. */
const WRAPPER_FAILED =
  /^(npm (ERR!|error) |.{0,3}ELIFECYCLE|make(\[\d+\])?: \*\*\* |error Command failed|error: script )/m;

/** What a runner's ordinary console output shows. Undefined unless it is sure. */
export function readOutput(output: string): Summary | undefined {
  const text = plain(output.slice(-2_000_000)).replace(/^(.{2000}).+/gm, '$1');
  const found = FORMATS.flatMap((format) => {
    const summary = text.match(format.summary)?.join('\n');
    if (!summary) return [];
    const counts = (format.count ?? byWords)(summary);
    const names = [...text.matchAll(format.failed)].map((match) => match[1] ?? match[2] ?? '');
    return [{ format, counts, names, failed: counts.failed > 0 || !!format.broke?.test(text) }];
  });
  const total = (key: keyof Counts): number => found.reduce((all, { counts }) => all + counts[key], 0);
  const failed = found.some((each) => each.failed);
  const doubtful = found.some(({ format, names }) => names.length > 0 || format.whole?.(text) === false);
  if (found.length === 0 || (!failed && (doubtful || WRAPPER_FAILED.test(text)))) return undefined;
  return {
    runners: found.map(({ format }) => format.name),
    outcome: failed ? 'failed' : total('passed') > 0 ? 'passed' : 'no-tests',
    counts: { passed: total('passed'), failed: total('failed'), skipped: total('skipped') },
    failed: [...new Set(found.flatMap(({ names }) => names))],
  };
}
