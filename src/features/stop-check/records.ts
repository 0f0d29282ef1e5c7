import { Type } from '@sinclair/typebox';
import { flag, mark, maybe, oneOf, text, texts } from '../../core/ledger/parts';

export const processSessionRecords = {
  /** The code at a moment when none of the session's work was under way. Without `mark`, it is as last marked. */
  marked: Type.Object({ root: text, mark: maybe(mark) }),
  /** A file that a tool or a command was about to write. `lines` fingerprints it, while the edit hold is watching. */
  edited: Type.Object({ root: text, path: text, lines: maybe(Type.Array(Type.Integer())) }),
  /** A command that may have written any file, or that made a commit. */
  ran: Type.Object({ root: text, did: oneOf('write', 'commit') }),
  /** What such commands turned out to have changed. */
  changed: Type.Object({ root: text, paths: texts }),
  /** How much process the session's change called for at a stop. Lines are counted only where they decide that. */
  tiered: Type.Object({
    root: text,
    tier: oneOf('light', 'standard', 'sensitive'),
    files: Type.Integer(),
    lines: maybe(Type.Integer()),
  }),
  routed: Type.Object({ name: text }),
  held: Type.Object({ what: oneOf('edit', 'stop'), state: text }),
  /** A reviewer got Pawl's brief outside a run. It is recorded again once the host has named the agent. */
  briefed: Type.Object({ call: text, agent: maybe(text), root: text, mark, paths: texts }),
  /** A review outside a run ended. Without `pass`, it gave no verdict. */
  reviewed: Type.Object({ call: maybe(text), root: text, mark, paths: texts, pass: maybe(flag) }),
};

declare module '../../core/ledger/schema' {
  interface SessionTables {
    stopCheck: typeof processSessionRecords;
  }
}
