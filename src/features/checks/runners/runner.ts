import { orElse } from '../../../lib/problem/errors';
import type { Found, Report } from './results';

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
