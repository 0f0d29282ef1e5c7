import type { CommandRule } from '../../core/rules';
import { UsageError } from '../../lib/problem';
import { oneLine } from '../../lib/text/excerpt';
import type { Env } from '../plugin/folders';
import type { Workspace } from '../workspace/workspace';

/** What a command needs from the process. */
export interface Runtime {
  readonly cwd: string;
  readonly env: Env;
  /** A person is typing at a terminal. */
  readonly interactive: boolean;
  readonly out: (text: string) => void;
  readonly err: (text: string) => void;
}

interface Range {
  readonly least?: number;
  readonly most?: number;
  readonly whole?: boolean;
}

export function numberOption({ option }: Call, name: string, { least, most, whole }: Range = {}): number | undefined {
  const text = option(name);
  if (text === undefined) return undefined;
  const value = text.trim() === '' ? Number.NaN : Number(text);
  const inRange = value >= (least ?? value) && value <= (most ?? value);
  if (inRange && (whole ? Number.isInteger(value) : Number.isFinite(value))) return value;
  const range = least === undefined ? '' : ` from ${least} to ${most}`;
  throw new UsageError(`--${name} takes a ${whole ? 'whole ' : ''}number${range}, not "${oneLine(text)}".`);
}

export interface Call {
  readonly args: readonly string[];
  readonly flag: (name: string) => boolean;
  readonly option: (name: string) => string | undefined;
  /** Every value of an option that was given more than once. */
  readonly options: (name: string) => readonly string[];
  readonly runtime: Runtime;
  readonly workspace: Workspace;
}

export interface Outcome {
  /** 0 by default; 1 when a rule said no. */
  readonly code?: number;
  readonly json: object;
  readonly text: string;
  /** The text quotes files or a program's output, and must not be reworded for the host. */
  readonly verbatim?: boolean;
}

export interface Command extends CommandRule {
  /** What follows the name, such as `PLAYBOOK|FILE [GOAL]`. */
  readonly usage: string;
  readonly summary: string;
  /** `'inline'` is a flag, and `'why TEXT'` takes a value. Each maps to its help. */
  readonly options?: Readonly<Record<string, string>>;
  readonly run: (call: Call) => Outcome | Promise<Outcome>;
}
