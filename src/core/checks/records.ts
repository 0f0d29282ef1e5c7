import { type Static, Type } from '@sinclair/typebox';
import { flag, mark, maybe, oneOf, type RunRecord, text, texts } from '../ledger/schema';

const job = Type.Object({ dir: text, words: texts, env: texts, script: maybe(text) });

const namedCheck = Type.Object({
  name: text,
  kind: oneOf('test', 'quick'),
  command: text,
  /** From the top of the checkout. */
  dir: text,
  source: text,
  /** The command as a line to run from the top of the checkout. Results are filed under it. */
  key: text,
  /** What its scripts came down to, with folders from the top of the checkout. */
  jobs: Type.Array(job),
  /** How it came to differ from the project's own check with no approval. */
  narrowed: maybe(text),
});
export type NamedCheck = Static<typeof namedCheck>;

const result = {
  /** The check's name, or its command where it has none. */
  name: text,
  /** A `search` only looks at files, so its failure is no failed test. */
  kind: oneOf('test', 'quick', 'search', 'other'),
  /** The line that runs it again from the top of the checkout. */
  command: text,
  /** Every check that it stands for, its own key first. */
  keys: texts,
  /** `failed-before`: whatever failed also fails without the change. */
  outcome: oneOf('passed', 'failed-before', 'failed', 'no-tests', 'not-installed', 'unfinished'),
  exit: Type.Integer(),
  /** Absent where the runner is unknown, or its output was hidden. */
  tests: maybe(Type.Object({ passed: Type.Integer(), failed: Type.Integer(), skipped: Type.Integer() })),
  /** The names of the failed tests, and of those among them that fail without the change too. */
  failures: maybe(texts),
  old: maybe(texts),
  /** The tree without the change, at which Pawl found the old failures. */
  oldAt: maybe(text),
  /** What failed earlier on the same code, and passed this time. */
  flaky: maybe(texts),
  /** The variable that made the runner leave tests out. */
  narrowedBy: maybe(text),
  /** It failed for want of a package, a file or a service, which something outside git may cure. */
  notSetUp: maybe(flag),
  byPawl: maybe(flag),
  tail: text,
  tree: text,
  /** Untracked files that it wrote. */
  wrote: maybe(texts),
  /** It rewrote tracked files, so it did not run on the tree that it left. */
  rewrote: maybe(flag),
};
export type CheckResult = Omit<Extract<RunRecord, { type: 'check' }>, 'type' | 'step'>;

export const checkRunRecords = {
  check: Type.Object({ step: text, ...result }),
  /** The project's checks when the run began, or as the user has approved them since. `from` is the project's folder. */
  'checks-chosen': Type.Object({ from: text, checks: Type.Array(namedCheck), approved: maybe(flag) }),
  /** The agent said that the run's change alters no behaviour. */
  refactoring: Type.Object({}),
};

export const checkSessionRecords = {
  check: Type.Object({ root: text, mark, ...result }),
  'check-began': Type.Object({ command: text, cwd: text, before: maybe(mark) }),
  /** The agent changed the settings that name checks, or exported a variable that deselects tests. */
  'checks-touched': Type.Object({ variable: maybe(text) }),
};

declare module '../ledger/schema' {
  interface RunTables {
    checks: typeof checkRunRecords;
  }
  interface SessionTables {
    checks: typeof checkSessionRecords;
  }
}
