import type { Static, TSchema } from '@sinclair/typebox';
import { cursorSessionRecords } from './records/cursor';
import { planningRecords, planningSessionRecords } from './records/planning';
import { processSessionRecords } from './records/process';
import { coreRecords } from './records/run';
import { coreSessionRecords } from './records/session';
import { shippingRecords } from './records/shipping';
import { unattendedRecords } from './records/unattended';

// The build turns these tables into validators. Other files import only the types.
export const runRecords = { ...coreRecords, ...planningRecords, ...unattendedRecords, ...shippingRecords };
export const sessionRecords = {
  ...coreSessionRecords,
  ...processSessionRecords,
  ...planningSessionRecords,
  ...cursorSessionRecords,
};

type Tagged<Table extends Record<string, TSchema>> = {
  [Type in keyof Table]: { readonly type: Type } & Static<Table[Type]>;
}[keyof Table];

export type RunRecord = Tagged<typeof runRecords>;
export type SessionRecord = Tagged<typeof sessionRecords>;

/** A record as read back: `seq` is its place in the ledger, `at` the time it was written. */
export type Stored<Record> = Record & { readonly seq: number; readonly at: string };
export type RunEntry<Type = RunRecord['type']> = Stored<Extract<RunRecord, { type: Type }>>;
export type SessionEntry<Type = SessionRecord['type']> = Stored<Extract<SessionRecord, { type: Type }>>;
