import { Type } from '@sinclair/typebox';
import { flag, mark, maybe, text, texts } from '../ledger/parts';

export const checkRunRecords = {
  check: Type.Object({
    step: text,
    /** The whole command first, then any parts of it that are checks by themselves. */
    keys: texts,
    /** The line as it was typed, where a key would not run as it is spelled. */
    typed: maybe(text),
    exit: Type.Integer(),
    tail: text,
    tree: text,
    /** Untracked files that it wrote. */
    wrote: maybe(texts),
    /** It rewrote tracked files, so it did not run on the tree that it left. */
    rewrote: maybe(flag),
  }),
};

export const checkSessionRecords = {
  'check-began': Type.Object({ command: text, cwd: text, before: maybe(mark) }),
  checked: Type.Object({ root: text, keys: texts, exit: Type.Integer(), mark, wrote: texts }),
};

declare module '../ledger/schema' {
  interface RunTables {
    checks: typeof checkRunRecords;
  }
  interface SessionTables {
    checks: typeof checkSessionRecords;
  }
}
