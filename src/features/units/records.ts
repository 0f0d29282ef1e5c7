import { Type } from '@sinclair/typebox';
import { oneOf, text, texts } from '../../core/ledger/schema';

export const unitRecords = {
  /** A later record of the same name replaces the brief. */
  unit: Type.Object({
    step: text,
    name: text,
    branch: text,
    /** The commit that its branch began at. */
    from: text,
    minutes: Type.Number(),
    brief: Type.Record(text, text),
  }),
  'unit-closed': Type.Object({ step: text, name: text, how: oneOf('done', 'dropped'), note: text }),
  /** The agent used a tool. Recorded every few minutes at most. */
  'owner-active': Type.Object({ agent: text }),
  audited: Type.Object({ step: text, flagged: texts }),
};

declare module '../../core/ledger/schema' {
  interface RunTables {
    units: typeof unitRecords;
  }
}
