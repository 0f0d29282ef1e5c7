import { Type } from '@sinclair/typebox';
import { flag, mark, maybe, oneOf, text, texts } from '../../core/ledger/parts';

export const processSessionRecords = {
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
