import type { Static, TSchema } from '@sinclair/typebox';
import type { coreRecords } from './run-records';
import type { coreSessionRecords } from './session-records';

/** The tables of a run's records. A feature adds its own by declaration merging, beside the table itself. */
export interface RunTables {
  core: typeof coreRecords;
}

/** The same for an editor session's records. */
export interface SessionTables {
  core: typeof coreSessionRecords;
}

type Tagged<Table> = {
  [Type in keyof Table]: Table[Type] extends TSchema ? { readonly type: Type } & Static<Table[Type]> : never;
}[keyof Table];

export type RunRecord = { [Name in keyof RunTables]: Tagged<RunTables[Name]> }[keyof RunTables];
export type SessionRecord = { [Name in keyof SessionTables]: Tagged<SessionTables[Name]> }[keyof SessionTables];

/** A record as read back: `seq` is its place in the ledger, `at` the time it was written. */
export type Stored<Record> = Record & { readonly seq: number; readonly at: string };

export type RunEntry<Type = RunRecord['type']> = Stored<Extract<RunRecord, { type: Type }>>;
export type SessionEntry<Type = SessionRecord['type']> = Stored<Extract<SessionRecord, { type: Type }>>;

export interface Ledger<Record> {
  readonly entries: readonly Stored<Record>[];
  /** The line numbers that could not be read. */
  readonly damaged: readonly number[];
}
