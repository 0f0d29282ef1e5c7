import { Type } from '@sinclair/typebox';
import { agentRecords, callRecords } from '../../core/agents/records';
import { flag, mark, maybe, text, texts } from '../../core/ledger/schema';

export const reviewRecords = {
  ...agentRecords,
  /** A task closed with no change, because other work had built it. */
  'already-built': Type.Object({ step: text, note: text }),
};

export const reviewSessionRecords = {
  ...callRecords,
  /** The end of a message in which the agent put a question to the user. */
  'question-put': Type.Object({ text }),
  /** `pawl review` ended outside a run. Without `pass`, it gave no verdict. */
  reviewed: Type.Object({ root: text, mark, paths: texts, pass: maybe(flag) }),
};

declare module '../../core/ledger/schema' {
  interface RunTables {
    reviews: Pick<typeof reviewRecords, 'already-built'>;
  }
  interface SessionTables {
    reviews: Pick<typeof reviewSessionRecords, 'reviewed' | 'question-put'>;
  }
}
