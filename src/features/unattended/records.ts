import { Type } from '@sinclair/typebox';
import { flag, mark, maybe, number, oneOf, text, texts, whole } from '../../core/ledger/schema';

/** One command of a finish condition. `script` is the package script behind it, as it stood when it was agreed. */
const condition = Type.Object({ command: text, key: text, plain: flag, script: maybe(text) });

export const unattendedRecords = {
  /** The terms of an unattended run. A later one may add to the condition, and never take from it. */
  contract: Type.Object({
    step: text,
    goal: text,
    /** Every one must pass. Empty where the run's own steps are the condition. */
    until: Type.Array(condition),
    /** They count only once the user has approved this contract. */
    permissions: Type.Array(Type.Object({ action: text, target: text })),
    wayOut: text,
    rounds: whole,
    hours: maybe(number),
    tokens: maybe(whole),
    mark,
  }),
  /** One change, checked, then kept or undone. `mark` is the code that the next round starts from. */
  round: Type.Object({ step: text, change: text, outcome: oneOf('kept', 'undone'), evidence: text, mark }),
  /** Pawl sent a stopping agent back to work. `progress` is a digest of what had been achieved by then. */
  pushed: Type.Object({ step: text, progress: text }),
  /** Pawl stopped an unattended run short of its condition. */
  stopped: Type.Object({ step: text, reason: text }),
  /** A person at a terminal took a stopped run up again, so its limits start again. */
  renewed: Type.Object({}),
  /** What a call cost that is not among the run's own: a lane's, a goal's, a failed one, or one with no count. */
  spent: Type.Object({ on: text, tokens: number, ms: number, estimated: maybe(flag) }),
  /** The guard stayed silent on a command because the user had permitted it. */
  permitted: Type.Object({ step: text, action: text, target: text, command: text, via: oneOf('grant', 'contract') }),

  /** Paths or globs that must stay as they were at `mark`. */
  froze: Type.Object({ step: text, paths: texts, mark }),
  /** The command that prints the number to improve. */
  harness: Type.Object({
    step: text,
    command: text,
    key: text,
    script: maybe(text),
    /** They are frozen once a baseline is measured, so that a harness can be mended until it works. */
    paths: texts,
    better: oneOf('lower', 'higher'),
    /** The text that comes before the number. */
    label: maybe(text),
    target: maybe(number),
    runs: whole,
    /** The fewest changes to try. */
    attempts: whole,
  }),
  /** One `pawl verify` of the harness. A failed one has no samples. */
  measured: Type.Object({
    step: text,
    outcome: oneOf('baseline', 'accepted', 'rejected', 'failed'),
    samples: Type.Array(number),
    /** The best code's samples, taken in turns with these. */
    against: maybe(Type.Array(number)),
    unit: text,
    /** The verdict in one line, with its figures. */
    summary: text,
    mark,
  }),
};

declare module '../../core/ledger/schema' {
  interface RunTables {
    unattended: typeof unattendedRecords;
  }
}
