import { Type } from '@sinclair/typebox';
import { oneOf, text } from '../../core/ledger/schema';

export const processSessionRecords = {
  held: Type.Object({ what: oneOf('edit', 'stop'), state: text }),
};

declare module '../../core/ledger/schema' {
  interface SessionTables {
    stopCheck: typeof processSessionRecords;
  }
}
