import { Type } from '@sinclair/typebox';
import { flag, maybe, oneOf, text } from '../../core/ledger/schema';

/** What hosts' events leave out, and their adapters have to remember between them. */
export const terminalSessionRecords = {
  /** A call for a subagent as it now stands. The latest record of a call replaces the earlier ones. */
  subagent: Type.Object({
    call: text,
    role: text,
    /** What the host's later events have in common with the call: its name, or a digest of its prompt. */
    key: text,
    agent: maybe(text),
    /** `told`: its result has been passed on. */
    state: oneOf('called', 'started', 'stopped', 'told'),
    background: maybe(flag),
  }),
  /** The start of the text with which a stop was held, by which its echo is known. */
  'held-with': Type.Object({ text }),
  /** Context from an event that cannot carry any. Empty once it has been delivered. */
  postponed: Type.Object({ text }),
};

declare module '../../core/ledger/schema' {
  interface SessionTables {
    terminal: typeof terminalSessionRecords;
  }
}
