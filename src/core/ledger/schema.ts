import type { Static, TSchema } from '@sinclair/typebox';
import { shippingRecords } from '../../features/pull-requests/records';
import { processSessionRecords } from '../../features/stop-check/records';
import { planningRecords, planningSessionRecords } from '../../features/task-plans/records';
import { unattendedRecords } from '../../features/unattended/records';
import { cursorSessionRecords } from '../../hosts/cursor/records';
import { coreRecords } from './run-records';
import { coreSessionRecords } from './session-records';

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
