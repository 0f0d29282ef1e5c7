import { stripVTControlCharacters } from 'node:util';
import { orElse } from '../../../lib/problem';

export interface TestResult {
  /** `file::name`, the same in any copy of the project. A second test of one name gains ` #2`. */
  readonly id: string;
  /** Empty when the result is that of a whole file. */
  readonly name: string;
  /** From the root of the checkout. A package's folder for Go; empty where the runner does not say. */
  readonly file: string;
  readonly status: 'passed' | 'failed' | 'skipped';
  readonly failure?: string;
  /** It could not be loaded or compiled, so no assertion ran. */
  readonly loadError?: boolean;
}

export type Counts = Readonly<Record<TestResult['status'], number>>;

export interface TestRun {
  /** With no `runners`, `passed` and `failed` rest on the exit code alone. `failed` may have no failed test. */
  readonly outcome: 'passed' | 'failed' | 'no-tests' | 'not-installed' | 'timed-out' | 'interrupted' | 'cut-off';
  readonly runners: readonly string[];
  readonly tests: readonly TestResult[];
  readonly counts: Counts;
  /** False when only a summary could be read: `tests` then has just the failures that it names. */
  readonly listsAll: boolean;
  /** False when `only` was not given, or a runner could not follow it and ran everything. */
  readonly narrowed: boolean;
  /** The cause and a way on, whenever failed tests are not the whole story. */
  readonly problem?: string;
  readonly exit: number;
  readonly ms: number;
  /** The end of the output. */
  readonly output: string;
}

/** A result as a runner gives it. Its file may be absolute, or relative to where the runner ran. */
export type Found = { -readonly [Key in keyof Omit<TestResult, 'id'>]: TestResult[Key] };

export interface Report {
  readonly tests: Found[];
  /** It reached its end. */
  readonly whole: boolean;
}

const FAILURE_CHARS = 4000;

export const plain = (text: string): string => stripVTControlCharacters(text).replace(/\r$/gm, '');

/** Keeps both ends, because some runners put the cause first and others last. */
export const clip = (text: string): string =>
  text.length > FAILURE_CHARS ? `${text.slice(0, FAILURE_CHARS / 2)}\n…\n${text.slice(3 - FAILURE_CHARS / 2)}` : text;

/** Go's package at the top of the checkout has no folder to name. */
const testId = (file: string, name: string): string =>
  file && file !== '.' && name ? `${file}::${name}` : name || file;

export const failedIn = ({ tests }: Pick<TestRun, 'tests'>): TestResult[] =>
  tests.filter(({ status }) => status === 'failed');

export function countTests(tests: readonly Pick<TestResult, 'status'>[]): Counts {
  const counts = { passed: 0, failed: 0, skipped: 0 };
  for (const { status } of tests) counts[status]++;
  return counts;
}

export function withIds(tests: readonly Found[]): TestResult[] {
  const seen = new Map<string, number>();
  return tests.map(({ file, name, status, failure, loadError }) => {
    const key = testId(file, name);
    const count = (seen.get(key) ?? 0) + 1;
    seen.set(key, count);
    const test = { id: count > 1 ? `${key} #${count}` : key, file, name, status };
    return status === 'failed' ? { ...test, failure: clip(plain(failure ?? '').trim()), loadError: !!loadError } : test;
  });
}

/** What one start of a runner is asked for, with helpers that work inside its process. */
export interface Ask {
  readonly cwd: string;
  /** The file to write. `PAWL_REPORT` names it too. */
  readonly report: string;
  /** The runner's `plugin`, as a file. */
  readonly plugin: string;
  /** The wanted files, from the runner's folder. Undefined when everything is to run. */
  readonly files: string[] | undefined;
  /** Parts arguments into options and operands. `valued` matches the options that take the next word. */
  split(args: string[], valued: RegExp): { options: string[]; operands: string[] };
  /** A pattern that matches just this text. */
  literal(text: string): string;
  /** A file's text, or nothing. */
  read(path: string): string;
  /** Notes that everything will run after all. */
  cannotNarrow(): void;
}

/** `rewrite`, `show` and `plugin` are sent to another process as text, so they may use nothing from outside. */
export interface Runner {
  readonly name: string;
  /** Matches the path of the script that Node starts. */
  readonly script?: RegExp;
  /** A program found on the path, and a shell pattern for the arguments with which it runs tests. */
  readonly program?: readonly [name: string, pattern: string];
  /** Its output is its report. Returns what the log gets of a line. */
  readonly show?: (line: string, args: string[]) => string;
  /** The arguments that ask for a report. Undefined when none of the wanted tests is this runner's. */
  readonly rewrite?: (args: string[], ask: Ask) => string[] | undefined;
  /** Gives the exports of a module that the runner loads. */
  readonly plugin?: (load: NodeJS.Require) => unknown;
  /** Its report is one JSON value, which has to be read at once. */
  readonly isOneValue?: boolean;
  readonly read: (lines: Iterable<string>) => Report;
}

export const parsed = <Value>(text: string): Value | undefined => orElse(() => JSON.parse(text), undefined);

/** The format of Pawl's own reporters: a result on each line, then `"end"`. */
export function readResultLines(lines: Iterable<string>): Report {
  const tests: Found[] = [];
  let whole = false;
  for (const line of lines) {
    const value = parsed<Found | 'end'>(line);
    whole = value === 'end';
    if (value && value !== 'end') tests.push(value);
  }
  return { tests, whole };
}
