import { appendFileSync, existsSync, mkdirSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { RunRecord } from '../../core/ledger/schema';
import type { Repo } from '../../core/run/code';
import { fold, type Run } from '../../core/run/fold';
import { UsageError } from '../../lib/problem/errors';
import { readText } from '../files';
import { appendRecords, readLedger } from './file';
import { formats } from './formats';
import { safeName } from './sessions';

// Beside the ledgers, `open/` and `sessions/` are indexes: they spare a hook from reading every old run.
const runsFolder = (repo: Repo): string => join(repo.main, '.pawl', 'runs');
const openMarker = (repo: Repo, id: string): string => join(runsFolder(repo), 'open', id);
const sessionIndex = (repo: Repo, session: string): string => join(runsFolder(repo), 'sessions', safeName(session));

export const runFolder = (repo: Repo, id: string): string => join(runsFolder(repo), id);
const ledgerFile = (repo: Repo, id: string): string => join(runFolder(repo, id), 'ledger.jsonl');

const namesIn = (folder: string): string[] => (existsSync(folder) ? readdirSync(folder).sort() : []);

/** Oldest first: an id begins with its start time. */
export const allRunIds = (repo: Repo): string[] => namesIn(runsFolder(repo)).filter((name) => /^\d/.test(name));

export const hasRun = (repo: Repo, id: string): boolean => /^\d[^/\\]*$/.test(id) && existsSync(ledgerFile(repo, id));

export const openRunIds = (repo: Repo): string[] =>
  namesIn(join(runsFolder(repo), 'open')).filter((id) => hasRun(repo, id));

/** Every run that the session has held, the latest last. */
export const runIdsOfSession = (repo: Repo, session: string): string[] =>
  (readText(sessionIndex(repo, session)) ?? '').split('\n').filter((id) => hasRun(repo, id));

// A ledger's entries grow in place, so each is folded once however often the run is asked for.
const folded = new WeakMap<object, Run>();

export function loadRun(repo: Repo, id: string): Run {
  const ledger = readLedger<RunRecord>(ledgerFile(repo, id), formats.run);
  const run = fold(id, ledger, folded.get(ledger.entries));
  if (run) folded.set(ledger.entries, run);
  if (run) return run;
  throw new UsageError(`The first record of ${ledgerFile(repo, id)} is damaged. Run \`pawl abandon --run ${id}\`.`);
}

export function appendToRun(repo: Repo, id: string, records: readonly RunRecord[]): void {
  appendRecords(ledgerFile(repo, id), records, formats.run);
  for (const record of records) {
    if (record.type === 'ended') rmSync(openMarker(repo, id), { force: true });
    // A lane is found through its parent.
    if ((record.type !== 'started' || record.parent) && record.type !== 'bound') continue;
    for (const index of ['open', 'sessions']) mkdirSync(join(runsFolder(repo), index), { recursive: true });
    writeFileSync(openMarker(repo, id), '');
    if (record.session) appendFileSync(sessionIndex(repo, record.session), `\n${id}`);
  }
}

export function createRun(repo: Repo, name: string, records: readonly RunRecord[]): string {
  mkdirSync(runsFolder(repo), { recursive: true });
  writeFileSync(join(runsFolder(repo), '.gitignore'), '*\n');
  const time = new Date().toISOString().replace(/\D/g, '');
  const label = name.replace(/^.*\/(\d{4}-\d\d-\d\d-)?|\.\w+$/g, '').replace(/[^\p{L}\p{N}]+/gu, '-');
  const id = `${time.slice(2, 8)}-${time.slice(8)}-${label.slice(0, 20)}`;
  // Fails if the id is taken, so that two starts never share a ledger.
  mkdirSync(runFolder(repo, id));
  appendToRun(repo, id, records);
  return id;
}

/** Sets aside a run whose ledger cannot be read, leaving the file as it is. */
export function setAside(repo: Repo, id: string): void {
  rmSync(openMarker(repo, id), { force: true });
  writeFileSync(join(runFolder(repo, id), 'set-aside'), '');
}

export const isSetAside = (repo: Repo, id: string): boolean => existsSync(join(runFolder(repo, id), 'set-aside'));
