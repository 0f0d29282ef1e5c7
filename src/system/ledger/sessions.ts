import { readdirSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import type { SessionEntry, SessionRecord } from '../../core/ledger/schema';
import { type Env, userFolder } from '../plugin/folders';
import { appendRecords, readLedger } from './file';
import { formats } from './formats';

export const KEEP_MS = 30 * 24 * 60 * 60 * 1000;
const MAX_DIRTY_CHARS = 1000;

export const sessionsFolder = (env: Env): string => join(userFolder('state', env), 'sessions');

/** A host's id as a file name. */
export const safeName = (id: string): string => id.replace(/[^\w-]/g, '_').slice(0, 120);

const fileOf = (env: Env, session: string): string => join(sessionsFolder(env), `${safeName(session)}.jsonl`);

/** What happened in an editor session, run or no run. Kept with the user, so that nothing lands in the project. */
export const readSession = (env: Env, session: string): readonly SessionEntry[] =>
  readLedger<SessionRecord>(fileOf(env, session), formats.session).entries;

/** A session makes marks in every turn, and their kept trees already say which files were uncommitted. */
function abridged(record: SessionRecord): SessionRecord {
  const long = Object.entries(record).filter(
    ([, value]) => JSON.stringify(value?.dirty ?? '').length > MAX_DIRTY_CHARS,
  );
  return { ...record, ...Object.fromEntries(long.map(([key, mark]) => [key, { ...mark, dirty: {}, abridged: true }])) };
}

export const appendToSession = (env: Env, session: string, records: readonly SessionRecord[]): void =>
  appendRecords(fileOf(env, session), records.map(abridged), formats.session);

/** Looks at a few sessions each time, which keeps pace with new ones and never slows a start. */
export function forgetOldSessions(env: Env): void {
  const names = readdirSync(sessionsFolder(env));
  const from = Math.floor(Math.random() * names.length);
  for (const name of [...names.slice(from), ...names.slice(0, from)].slice(0, 20)) {
    const file = join(sessionsFolder(env), name);
    const modified = statSync(file, { throwIfNoEntry: false })?.mtimeMs ?? Date.now();
    if (Date.now() - modified > KEEP_MS) rmSync(file, { force: true });
  }
}
