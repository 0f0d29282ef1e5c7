import sessionValidators from 'validators:../../../core/checks/records@checkSessionRecords';
import { existsSync, mkdirSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { SessionEntry, SessionRecord } from '../../../core/ledger/schema';
import type { Repo } from '../../../core/run/code';
import { orElse } from '../../../lib/problem';
import { readText, replaceFile, succeeds } from '../../../system/files';
import { withRelease } from '../../../system/process/signals';

type Kept = SessionEntry<'check'>;

const MOST_KEPT = 30;
/** What git does not hold, such as installed packages, drifts. */
const KEPT_MS = 24 * 3600_000;
const POLL_MS = 250;

/** Out of the user's sight in git's folder, unless a sandbox keeps a command from writing there. */
const folders = ({ gitDir, root }: Repo): string[] => [
  join(gitDir, 'pawl-checks'),
  join(root, '.pawl', 'runs', '.checks'),
];

/** The private folder for a checkout's results and logs. */
export const keptFolder = (repo: Repo): string | undefined =>
  folders(repo).find((folder) =>
    orElse(() => {
      mkdirSync(folder, { recursive: true, mode: 0o700 });
      writeFileSync(join(folder, '.gitignore'), '*\n');
      return true;
    }, false),
  );

function keptIn(folder: string): Kept[] {
  const entries: unknown = orElse(() => JSON.parse(readText(join(folder, 'results.json')) ?? '[]'), []);
  return (Array.isArray(entries) ? entries : []).filter(
    (entry: Kept) => Date.now() - Date.parse(entry?.at) < KEPT_MS && sessionValidators.check?.(entry),
  );
}

export const keptResults = (repo: Repo): Kept[] => folders(repo).flatMap(keptIn);

export function keepResults(repo: Repo, results: readonly SessionRecord[]): void {
  const folder = keptFolder(repo);
  if (!folder) return;
  const added = results.map((result) => ({ ...result, seq: -1, at: new Date().toISOString() }));
  const latest = [...keptIn(folder), ...added].slice(-MOST_KEPT);
  replaceFile(join(folder, 'results.json'), JSON.stringify(latest));
}

/** A holder touches its lock, since a process id means nothing outside a sandbox. */
const isHeld = (file: string): boolean =>
  Date.now() - (statSync(file, { throwIfNoEntry: false })?.mtimeMs ?? 0) < 12 * POLL_MS;

export const isChecking = (repo: Repo): boolean => folders(repo).some((folder) => isHeld(join(folder, 'running')));

/** One check at a time in a checkout. A second waits, and then finds the first one's results. */
export async function inTurn<Value>(repo: Repo, waits: () => void, work: () => Promise<Value>): Promise<Value> {
  const folder = keptFolder(repo);
  if (!folder) return work();
  const file = join(folder, 'running');
  // Creating the file decides between two that start together.
  const take = (): boolean => succeeds(() => writeFileSync(file, '', { flag: 'wx' })) || !isHeld(file);
  for (let tries = 0; !take(); tries++) {
    if (tries === 0) waits();
    await sleep(POLL_MS);
  }
  const touch = (): void => void (existsSync(folder) && replaceFile(file, String(Date.now())));
  touch();
  const timer = setInterval(touch, 4 * POLL_MS);
  const release = (): void => {
    clearInterval(timer);
    rmSync(file, { force: true });
  };
  return withRelease({ release }, work);
}
