import { approvedDocument } from '../../core/ledger/schema';

export const consentRecords = {
  /** A document that this run builds on, as the user last approved it. */
  agreed: approvedDocument,
};

declare module '../../core/ledger/schema' {
  interface RunTables {
    consent: typeof consentRecords;
  }
}
