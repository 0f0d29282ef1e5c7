import { Type } from '@sinclair/typebox';
import { text } from '../../core/ledger/parts';

export const consentRecords = {
  /** A document that this run builds on, as the user last approved it. */
  agreed: Type.Object({ path: text, digest: text }),
};

declare module '../../core/ledger/schema' {
  interface RunTables {
    consent: typeof consentRecords;
  }
}
