import { appendFileSync, closeSync, fstatSync, openSync, readSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { UsageError } from '../../../lib/problem/errors';
import { isFile, readBytes, replaceFile } from '../../../system/files';

const DEAD_AFTER_MS = 3000;
const TRIES = 20;

/** A dead holder's lock is stepped over and never removed, so two waiters cannot both take its place. */
function lock(folder: string): string {
  for (let n = 0; ; ) {
    const path = join(folder, `plan-lock-${n}`);
    try {
      writeFileSync(path, '', { flag: 'wx' });
      return path;
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== 'EEXIST') throw error;
      const takenAt = statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? Date.now();
      if (Math.abs(Date.now() - takenAt) > DEAD_AFTER_MS) n++;
      else Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 5);
    }
  }
}

function contentOf(file: number): Buffer {
  const bytes = Buffer.alloc(fstatSync(file).size);
  return bytes.subarray(0, readSync(file, bytes, 0, bytes.length, 0));
}

/** Returns whether the change is in place. If someone else wrote meanwhile, their version is what stays. */
function attempt(path: string, change: (bytes: Buffer) => Buffer): boolean {
  const file = openSync(path, 'r');
  try {
    const before = contentOf(file);
    const after = change(before);
    if (after.equals(before)) return true;
    let untouched = false;
    replaceFile(path, after, () => (untouched = readBytes(path)?.equals(before) ?? false));
    if (!untouched) return false;
    // A write between that comparison and the rename went to the old file, which is still open here.
    const late = contentOf(file);
    if (late.subarray(0, before.length).equals(before)) {
      if (late.length > before.length) appendFileSync(path, late.subarray(before.length));
      return true;
    }
    if (late.length > 0) replaceFile(path, late, () => readBytes(path)?.equals(after) ?? false);
    return false;
  } finally {
    closeSync(file);
  }
}

/** Changes a file that people and other Pawl processes may be writing too. Pawl's writers take turns in `lockFolder`. */
export function rewriteFile(path: string, lockFolder: string, change: (bytes: Buffer) => Buffer): void {
  const held = lock(lockFolder);
  try {
    for (let n = 0; n < TRIES; n++) if (!isFile(path) || attempt(path, change)) return;
    throw new UsageError(`${path} keeps changing, so its statuses were not updated. Run \`pawl next\` later.`);
  } finally {
    rmSync(held, { force: true });
  }
}
