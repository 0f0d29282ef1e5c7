import { appendFileSync, existsSync, mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import type { RunRecord } from '../../core/ledger/schema';
import type { Repo } from '../../core/run/code';
import { fold, type Run } from '../../core/run/fold';
import { UsageError } from '../../lib/problem';
import { namesIn, readText, succeeds } from '../files';
import { appendRecords, readLedger } from './file';
import { formats } from './formats';
import { canWrite, homesOf, mainHome, writableHome } from './homes';
import { safeName } from './sessions';

const PRIVATE = { mode: 0o600 };

// Beside the ledgers, `open/` and `sessions/` are indexes: they spare a hook from reading every old run.
const inEveryHome = (repo: Repo, ...path: string[]): string[] => homesOf(repo).map((home) => join(home, ...path));
const namesOf = (repo: Repo, folder: string): string[] =>
  [...new Set(inEveryHome(repo, folder).flatMap(namesIn))].sort();
const isMarked = (repo: Repo, id: string, name: string): boolean =>
  inEveryHome(repo, id, name).some((path) => existsSync(path));

/** In the last home that has the run, since a sandboxed command can write only there. */
export const runFolder = (repo: Repo, id: string): string =>
  inEveryHome(repo, id).findLast((folder) => existsSync(join(folder, 'ledger.jsonl'))) ?? join(mainHome(repo), id);

const ledgerFile = (repo: Repo, id: string): string => join(runFolder(repo, id), 'ledger.jsonl');

/** Oldest first: an id begins with its start time. */
export const allRunIds = (repo: Repo): string[] => namesOf(repo, '.').filter((name) => /^\d/.test(name));

export const hasRun = (repo: Repo, id: string): boolean => /^\d[^/\\]*$/.test(id) && existsSync(ledgerFile(repo, id));

export const isSetAside = (repo: Repo, id: string): boolean => isMarked(repo, id, 'set-aside');

export const openRunIds = (repo: Repo): string[] =>
  namesOf(repo, 'open').filter((id) => hasRun(repo, id) && !isMarked(repo, id, 'ended'));

/** Every run that the session has held, the latest last. */
export const runIdsOfSession = (repo: Repo, session: string): string[] =>
  inEveryHome(repo, 'sessions', safeName(session))
    .flatMap((index) => (readText(index) ?? '').split('\n'))
    .filter((id) => hasRun(repo, id));

// A ledger's entries grow in place, so each is folded once however often the run is asked for.
const folded = new WeakMap<object, Run>();

export function loadRun(repo: Repo, id: string): Run {
  const ledger = readLedger<RunRecord>(ledgerFile(repo, id), formats.run);
  const run = fold(id, ledger, folded.get(ledger.entries));
  if (run) folded.set(ledger.entries, run);
  if (run) return run;
  throw new UsageError(`The first record of ${ledgerFile(repo, id)} is damaged. Run \`pawl abandon --run ${id}\`.`);
}

function requireHome(repo: Repo): string {
  const home = writableHome(repo);
  if (home) return home;
  throw new UsageError(
    `Nothing was recorded: Pawl cannot write in ${mainHome(repo)}. Make it writable, or work in a copy of the checkout.`,
  );
}

/** A second home is the first choice of a sandboxed command, and may be closed to a command in another sandbox. */
function writableFolder(repo: Repo, id: string): string {
  const home = requireHome(repo);
  const folder = [runFolder(repo, id), join(home, id)].find((each) => existsSync(each) && canWrite(dirname(each)));
  if (folder) return folder;
  throw new UsageError(
    `Nothing was recorded: this shell may not write in ${mainHome(repo)}. Run the command again, and Pawl's hook will first link the run into ${home}.`,
  );
}

/** A sandboxed command cannot reach the main home's index, so it leaves word for the next hook. */
function leaveOpenRuns(repo: Repo, id: string, folder: string): void {
  const stuck = inEveryHome(repo, 'open', id).filter((marker) => !succeeds(() => rmSync(marker, { force: true })));
  if (stuck.length > 0) writeFileSync(join(folder, 'ended'), '', PRIVATE);
}

function listInSession(home: string, session: string, id: string): void {
  mkdirSync(join(home, 'sessions'), { recursive: true, mode: 0o700 });
  appendFileSync(join(home, 'sessions', safeName(session)), `\n${id}`, PRIVATE);
}

function appendIn(repo: Repo, folder: string, records: readonly RunRecord[]): void {
  const [home, id] = [dirname(folder), basename(folder)];
  appendRecords(join(folder, 'ledger.jsonl'), records, formats.run);
  for (const record of records) {
    if (record.type === 'ended') {
      leaveOpenRuns(repo, id, folder);
      // It has outlasted the runs that were started inside it, so it is the session's latest again.
      const { start, session } = loadRun(repo, id);
      if (start.nests && session) listInSession(home, session, id);
    }
    // A lane is found through its parent.
    if ((record.type !== 'started' || record.parent) && record.type !== 'bound') continue;
    mkdirSync(join(home, 'open'), { recursive: true, mode: 0o700 });
    writeFileSync(join(home, 'open', id), '', PRIVATE);
    rmSync(join(folder, 'ended'), { force: true });
    if (record.session) listInSession(home, record.session, id);
  }
}

export const appendToRun = (repo: Repo, id: string, records: readonly RunRecord[]): void =>
  appendIn(repo, writableFolder(repo, id), records);

export function createRun(repo: Repo, name: string, records: readonly RunRecord[]): string {
  const time = new Date().toISOString().replace(/\D/g, '');
  const label = name.replace(/^.*\/(\d{4}-\d\d-\d\d-)?|\.\w+$/g, '').replace(/[^\p{L}\p{N}]+/gu, '-');
  const id = `${time.slice(2, 8)}-${time.slice(8)}-${label.slice(0, 20)}`;
  const folder = join(requireHome(repo), id);
  // Fails if the id is taken, so that two starts never share a ledger.
  mkdirSync(folder, { mode: 0o700 });
  appendIn(repo, folder, records);
  return id;
}

/** Sets aside a run whose ledger cannot be read, leaving the file as it is. */
export function setAside(repo: Repo, id: string): void {
  const folder = writableFolder(repo, id);
  leaveOpenRuns(repo, id, folder);
  writeFileSync(join(folder, 'set-aside'), '', PRIVATE);
}
