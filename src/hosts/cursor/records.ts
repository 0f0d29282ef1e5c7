import { Type } from '@sinclair/typebox';
import { flag, text } from '../../core/ledger/schema';

/** What Cursor's events leave out, and its adapter has to remember between them. */
export const cursorSessionRecords = {
  /** The copy of Pawl at `root` got the payload with this key. */
  heard: Type.Object({ key: text, root: text }),
  /** This conversation is a subagent of `session`. */
  'child-of': Type.Object({ session: text, agent: text, role: text }),
  /** A prompt came before `sessionStart`, which is `pending` until it too has come. */
  outran: Type.Object({ pending: flag }),
  compacting: Type.Object({}),
  stopped: Type.Object({ held: flag }),
  /** Where a `cd` left the shell of the conversation (`agent` is empty) or of one of its subagents. */
  'shell-moved': Type.Object({ agent: text, cwd: text }),
};

declare module '../../core/ledger/schema' {
  interface SessionTables {
    cursor: typeof cursorSessionRecords;
  }
}
