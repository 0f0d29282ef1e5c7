import { Type } from '@sinclair/typebox';
import { flag, maybe, text } from '../../core/ledger/parts';

/** What Cursor's events leave out, and its adapter has to remember between them. */
export const cursorSessionRecords = {
  /** The copy of Pawl at `root` got the payload with this key. */
  heard: Type.Object({ key: text, root: text }),
  /** This conversation is a subagent of `session`. */
  'child-of': Type.Object({ session: text, agent: text, role: text }),
  /** A Task call as it now stands. The latest record of a call replaces the earlier ones. */
  task: Type.Object({
    call: text,
    role: text,
    /** A digest. */
    prompt: text,
    background: flag,
    /** The id that `subagentStart` gave it. */
    agent: maybe(text),
    ended: maybe(flag),
    /** Its last message was shown. */
    shown: maybe(flag),
  }),
  /** A prompt came before `sessionStart`, which is `pending` until it too has come. */
  outran: Type.Object({ pending: flag }),
  compacting: Type.Object({}),
  /** Context from an event that cannot carry any. Empty once it has been delivered. */
  owed: Type.Object({ text }),
  stopped: Type.Object({ held: flag }),
  /** Where a `cd` left the shell of the conversation (`agent` is empty) or of one of its subagents. */
  'shell-moved': Type.Object({ agent: text, cwd: text }),
};

declare module '../../core/ledger/schema' {
  interface SessionTables {
    cursor: typeof cursorSessionRecords;
  }
}
