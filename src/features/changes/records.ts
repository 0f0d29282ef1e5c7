import { Type } from '@sinclair/typebox';
import { mark, maybe, oneOf, text, texts } from '../../core/ledger/schema';

export const changeSessionRecords = {
  /** The code at a moment when none of the session's work was under way. Without `mark`, it is as last marked. */
  marked: Type.Object({ root: text, mark: maybe(mark) }),
  /** A command that may have written any file, or that made a commit. */
  ran: Type.Object({ root: text, did: oneOf('write', 'commit') }),
  /** What such commands turned out to have changed. */
  changed: Type.Object({ root: text, paths: texts }),
  /** A stop has judged the session's change in this checkout. */
  judged: Type.Object({ root: text }),
  /** The code when the agent stopped in a run, with nothing left working in the background. */
  rested: Type.Object({ root: text, mark }),
};

export const changeRecords = {
  /** The id of each file that the user saved between two turns, and that the run had not touched. */
  'user-saved': Type.Object({ files: Type.Record(text, text) }),
};

declare module '../../core/ledger/schema' {
  interface SessionTables {
    changes: typeof changeSessionRecords;
  }
  interface RunTables {
    changes: typeof changeRecords;
  }
}
