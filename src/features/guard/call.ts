import type { Action } from '../../core/run/actions';
import { compact } from '../../lib/list';
import { beforeDashes, isOption, names } from '../../lib/shell/options';
import type { PlacedCommand } from '../../lib/shell/placed';

/** What the guard may look up. It only reads. */
export interface Disk {
  readonly root: string;
  readonly home: string;
  readonly temporary: readonly string[];
  /** Folders that the line itself creates. */
  readonly made: Set<string>;
  /** Files that the line has copied, or writes only if they are absent. */
  readonly spared: Set<string>;
  readonly locate: (folder: string, word: string) => string;
  readonly realPath: (path: string) => string;
  readonly exists: (path: string) => boolean;
  readonly hasContent: (path: string) => boolean;
  readonly isProgram: (path: string) => boolean;
  /** Made in this session, and changed in it. */
  readonly isNew: (path: string) => boolean;
  readonly isEdited: (path: string) => boolean;
  /** What a path or a pattern names, and the files under those, the shallowest first, up to a limit. */
  readonly matching: (path: string) => string[];
  readonly filesIn: (path: string, skip: (path: string) => boolean) => string[];
  /** Git's output, or undefined if it failed or was not asked. */
  readonly git: (folder: string, args: readonly string[]) => string | undefined;
}

/** One command, as the families of risk see it. */
export interface Call extends PlacedCommand {
  readonly program: string;
  readonly args: readonly string[];
  /** The ways to read its subcommand and operands, each as one string. */
  readonly readings: readonly string[];
  readonly disk: Disk;
}

export interface Finding {
  readonly action: Action;
  readonly does: string;
  /** By default, the command itself. */
  readonly target?: string | undefined;
  readonly aliases?: readonly string[];
}

export type Judge = (call: Call) => readonly Finding[] | Finding | false | undefined;

/** How to judge these programs, separated by spaces. `*` stands for every program. */
export type Rule = readonly [programs: string, judge: Judge];

export function findingsBy(rules: readonly Rule[], call: Call): Finding[] {
  const program = call.program.replace(/^(python)[\d.]+$|^(mkfs|newfs)[._]\w+$/, '$1$2');
  const own = rules.filter(
    ([programs]) => programs === '*' || (programs.includes(program) && names(programs).has(program)),
  );
  return compact(own.flatMap(([, judge]) => judge({ ...call, program })));
}

const MAX_WORDS = 40;
const MAX_WORD_CHARS = 200;

/** Free text, such as a message, is one opaque word, so that what is only quoted matches no rule. */
const opaque = (word: string): string => (word.length > MAX_WORD_CHARS || /\s/.test(word) ? '…' : word);

/**
 * Which options take a value differs by program, so a word after an option is read both ways: `-n shop delete` is
 * `shop delete`, and `delete` too.
 */
export function readingsOf(args: readonly string[]): string[] {
  const own = beforeDashes(args).slice(0, MAX_WORDS);
  const words = own.flatMap((word, at) =>
    isOption(word) || /^\+|^\w+=/.test(word)
      ? []
      : [{ word: opaque(word), doubtful: /^-[^=]+$/.test(own[at - 1] ?? '') }],
  );
  const doubtful = words.filter((each) => each.doubtful);
  return Array.from({ length: doubtful.length + 1 }, (_, dropped) =>
    words.flatMap((each) => (doubtful.slice(0, dropped).includes(each) ? [] : [each.word])).join(' '),
  );
}

/** Whether one of the arguments is exactly this pattern. */
export const given = ({ args }: Call, pattern: string): boolean => {
  const whole = new RegExp(`^(?:${pattern})$`);
  return args.some((word) => whole.test(opaque(word)));
};

/** Whether the subcommand begins with these whole words. */
export const begins = ({ readings }: Call, pattern: string): boolean => {
  const start = new RegExp(`^(?:${pattern})(?: |$)`);
  return readings.some((reading) => start.test(reading));
};

/**
 * A table's row: programs (separated by spaces), then the subcommand as a pattern (empty for any), then a pattern for
 * an argument that must be there (`with`) or must not (`unless`).
 */
type Row = readonly [programs: string, subcommand: string, conditions?: { with?: string; unless?: string }];

function fits(call: Call, [programs, subcommand, conditions = {}]: Row): boolean {
  const isNamed = programs.split(' ').includes(call.program) && (subcommand === '' || begins(call, subcommand));
  return (
    isNamed &&
    (!conditions.with || given(call, conditions.with)) &&
    !(conditions.unless && given(call, conditions.unless))
  );
}

/** A command that fits a row is a finding. A permission to publish may name the program alone. */
export const table = (action: Action, does: string, rows: readonly Row[]): Rule => [
  rows.map(([programs]) => programs).join(' '),
  (call) =>
    rows.some((row) => fits(call, row)) && { action, does, aliases: action === 'publish' ? [call.program] : [] },
];
