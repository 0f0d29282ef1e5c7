import { Type } from '@sinclair/typebox';
import { text } from '../../core/ledger/schema';

export const claudeSessionRecords = {
  /** A prompt with this digest is due `once` or `again` and again, or has `fired`. The latest record of it holds. */
  scheduled: Type.Object({
    prompt: text,
    due: Type.Union([Type.Literal('once'), Type.Literal('again'), Type.Literal('fired')]),
  }),
};

declare module '../../core/ledger/schema' {
  interface SessionTables {
    claude: typeof claudeSessionRecords;
  }
}
