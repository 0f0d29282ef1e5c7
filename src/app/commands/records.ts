import { Type } from '@sinclair/typebox';
import { text } from '../../core/ledger/schema';

export const setUpSessionRecords = {
  /** The host has sent an event of this kind. */
  fired: Type.Object({ hook: text }),
};

declare module '../../core/ledger/schema' {
  interface SessionTables {
    setUp: typeof setUpSessionRecords;
  }
}
