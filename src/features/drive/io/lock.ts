import { rmSync, statSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Repo } from '../../../core/run/code';
import { Refusal } from '../../../lib/problem';
import { readText, succeeds } from '../../../system/files';
import { runFolder } from '../../../system/ledger/runs';

const BEAT_MS = 500;
/** Longer than the agents of a killed driver take to end. */
const SILENT_MS = 3000;
/** A driver that waits for git misses beats. */
const BUSY_MS = 60_000;

const own = new Set<string>();
const lockFile = (repo: Repo, id: string): string => join(runFolder(repo, id), 'driver');

/** The holder touches its lock, since a process id means nothing across a sandbox or a restart. */
export function otherDriver(repo: Repo, id: string): { pid: number; alive: boolean; beat: number } | undefined {
  const file = lockFile(repo, id);
  const beat = own.has(file) ? undefined : statSync(file, { throwIfNoEntry: false })?.mtimeMs;
  if (beat === undefined) return undefined;
  const pid = Number(readText(file));
  const alive = pid > 0 && pid !== process.pid && succeeds(() => process.kill(pid, 0));
  return Math.abs(Date.now() - beat) < (alive ? BUSY_MS : SILENT_MS) ? { pid, alive, beat } : undefined;
}

/** One driver to a run. The lock of one that died is taken over. */
export async function whileDriving<Value>(repo: Repo, id: string, work: () => Promise<Value>): Promise<Value> {
  const file = lockFile(repo, id);
  const taken = (pid: number | string): Refusal =>
    new Refusal(`Another \`pawl drive\` (process ${pid}) is carrying this run. Wait for it, or \`pawl pause\`.`);
  const first = otherDriver(repo, id);
  for (let other = first; other; other = otherDriver(repo, id)) {
    if (other.alive || other.beat !== first?.beat) throw taken(other.pid);
    await sleep(100);
  }
  const claim = (): boolean => succeeds(() => writeFileSync(file, String(process.pid), { flag: 'wx' }));
  if (!claim()) {
    if (otherDriver(repo, id)) throw taken(readText(file) ?? '');
    writeFileSync(file, String(process.pid));
  }
  own.add(file);
  const timer = setInterval(() => succeeds(() => utimesSync(file, new Date(), new Date())), BEAT_MS);
  try {
    return await work();
  } finally {
    clearInterval(timer);
    own.delete(file);
    rmSync(file, { force: true });
  }
}
