import type { CommandRule } from '../../core/rules';
import type { Runtime } from '../plugin/runtime';
import type { Workspace } from '../workspace/workspace';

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
