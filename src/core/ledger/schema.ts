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

type InTables<Tables> = { [Name in keyof Tables]: Tagged<Tables[Name]> }[keyof Tables];

/** An optional field may be written as `undefined`, which JSON leaves out. */
type Written<Record> = { [Key in keyof Record]: Record[Key] | (undefined extends Record[Key] ? undefined : never) };

export type RunRecord = Written<InTables<RunTables>>;
export type SessionRecord = Written<InTables<SessionTables>>;

/** A record as read back: `seq` is its place in the ledger, `at` the time it was written. */
export type Stored<Record> = { [Key in keyof Record]: Exclude<Record[Key], undefined> } & {
  readonly seq: number;
  readonly at: string;
};

export type RunEntry<Type = RunRecord['type']> = Stored<Extract<RunRecord, { type: Type }>>;
export type SessionEntry<Type = SessionRecord['type']> = Stored<Extract<SessionRecord, { type: Type }>>;

export interface Ledger<Record> {
  readonly entries: readonly Stored<Record>[];
  /** The line numbers that could not be read. */
  readonly damaged: readonly number[];
}
