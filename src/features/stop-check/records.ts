import { Type } from '@sinclair/typebox';
import { oneOf, text } from '../../core/ledger/parts';

export const processSessionRecords = {
  /** A stop has judged the session's change in this checkout. */
  tiered: Type.Object({ root: text }),
  held: Type.Object({ what: oneOf('edit', 'stop'), state: text }),
};

declare module '../../core/ledger/schema' {
  interface SessionTables {
    stopCheck: typeof processSessionRecords;
  }
}
