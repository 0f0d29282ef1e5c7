import {
  appendFileSync,
  chmodSync,
  chownSync,
  closeSync,
  existsSync,
  fstatSync,
  mkdirSync,
  openSync,
  readdirSync,
  readFileSync,
  readSync,
  realpathSync,
  renameSync,
  rmSync,
  statSync,
  truncateSync,
  writeFileSync,
} from 'node:fs';
import { basename, dirname, join, sep } from 'node:path';
import { orElse, UsageError } from '../lib/problem';

export const MAX_DOCUMENT_BYTES = 10 * 1024 * 1024;

/** Users' words are tried as paths, and may be too long or otherwise no path at all. */
export const isFile = (path: string): boolean =>
  orElse(() => statSync(path, { throwIfNoEntry: false })?.isFile() === true, false);

/** A file's bytes, or undefined where there is no file. One past the limit is refused unread. */
export function readBytes(path: string): Buffer | undefined {
  if (!isFile(path)) return undefined;
  if (statSync(path).size > MAX_DOCUMENT_BYTES) throw new UsageError(`${path} is over the 10 MB limit. Split it.`);
  return readFileSync(path);
}

export function readText(path: string): string | undefined {
  const text = readBytes(path)?.toString();
  return text?.startsWith('\ufeff') ? text.slice(1) : text;
}

/** Whether work that the system may refuse went through. */
export function succeeds(work: () => unknown): boolean {
  try {
    work();
    return true;
  } catch {
    return false;
  }
}

/** Nothing for a folder that is not there or may not be read. */
export const namesIn = (folder: string): string[] =>
  existsSync(folder) ? orElse(() => readdirSync(folder).sort(), []) : [];

/** Follows links as far as the path exists, so that two names of one place compare equal. */
export function realPath(path: string): string {
  if (existsSync(path)) return realpathSync.native(path);
  return dirname(path) === path ? path : join(realPath(dirname(path)), basename(path));
}

function overwrite(path: string, content: string | Uint8Array): void {
  const { size } = statSync(path);
  writeFileSync(path, content, { flag: 'r+' });
  if (Buffer.byteLength(content) < size) truncateSync(path, Buffer.byteLength(content));
}

/**
 * Writes a whole file, and keeps its links, mode and owner. Readers see the old file or the new one, unless only
 * writing in place can keep those. `wanted` is asked at the last moment.
 */
export function replaceFile(given: string, content: string | Uint8Array, wanted = () => true): void {
  const path = realPath(given);
  const [old, temporary] = [statSync(path, { throwIfNoEntry: false }), `${path}.${process.pid}.tmp`];
  const isPrivate = path.includes(`${sep}.pawl${sep}runs${sep}`);
  mkdirSync(dirname(path), { recursive: true, mode: isPrivate ? 0o700 : 0o777 });
  try {
    writeFileSync(temporary, content, { mode: old || isPrivate ? 0o600 : 0o666 });
    const canSwap = !old || (old.nlink === 1 && succeeds(() => chownSync(temporary, old.uid, old.gid)));
    if (old) chmodSync(temporary, old.mode);
    if (!wanted()) return;
    if (canSwap) renameSync(temporary, path);
    else overwrite(path, content);
  } finally {
    rmSync(temporary, { force: true });
  }
}

const DEAD_AFTER_MS = 3000;
const TRIES = 20;

export const pause = (ms = 5): unknown => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, ms);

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
      else pause();
    }
  }
}

function contentOf(file: number): Buffer {
  const bytes = Buffer.alloc(fstatSync(file).size);
  return bytes.subarray(0, readSync(file, bytes, 0, bytes.length, 0));
}

const startsWith = (bytes: Buffer, start: Buffer): boolean => bytes.subarray(0, start.length).equals(start);

/** Room is appended first, so the write ends before whatever anyone appends later, however long they hold the file open. */
function grow(path: string, file: number, read: Buffer, changed: Buffer): boolean {
  const room = Buffer.alloc(changed.length - read.length, '\f');
  appendFileSync(path, room);
  const now = contentOf(file);
  const roomAt = now.indexOf(room, read.length);
  if (roomAt < 0 || !startsWith(now, read)) return false;
  writeFileSync(path, Buffer.concat([changed, now.subarray(read.length, roomAt)]), { flag: 'r+' });
  return true;
}

/** Cutting a file short could cut off a new line. So it is replaced, and what still reaches the old one is carried over. */
function swap(path: string, file: number, before: Buffer, after: Buffer): boolean {
  let untouched = false;
  replaceFile(path, after, () => (untouched = readBytes(path)?.equals(before) ?? false));
  if (!untouched || statSync(path).ino === fstatSync(file).ino) return untouched;
  pause();
  const late = contentOf(file);
  if (startsWith(late, before)) appendFileSync(path, late.subarray(before.length));
  else if (late.length > 0) replaceFile(path, late, () => readBytes(path)?.equals(after) ?? false);
  return startsWith(late, before);
}

/** Returns whether the change is in place. If someone else rewrote the file meanwhile, their version is what stays. */
function attempt(path: string, change: (bytes: Buffer) => Buffer): boolean {
  const file = openSync(path, 'r');
  try {
    const read = contentOf(file);
    const changed = change(read);
    if (changed.equals(read)) return true;
    const inPlace = changed.length >= read.length && succeeds(() => closeSync(openSync(path, 'r+')));
    // What was appended while `change` worked is carried over, so that a slow edit of a busy file still gets done.
    const now = contentOf(file);
    if (!startsWith(now, read) || statSync(path, { throwIfNoEntry: false })?.ino !== fstatSync(file).ino) return false;
    return inPlace
      ? grow(path, file, read, changed)
      : swap(path, file, now, Buffer.concat([changed, now.subarray(read.length)]));
  } finally {
    closeSync(file);
  }
}

/**
 * The one way to edit a file that people may be writing too: `change` is applied again to whatever they saved meanwhile.
 * Pawl's own writers take turns in `lockFolder`. A file that is gone stays gone.
 */
export function rewriteFile(path: string, lockFolder: string, change: (bytes: Buffer) => Buffer): void {
  const held = lock(lockFolder);
  try {
    for (let n = 0; n < TRIES; n++) if (!isFile(path) || attempt(path, change)) return;
    throw new UsageError(`${path} keeps changing, so Pawl did not update it. Run \`pawl next\` later.`);
  } finally {
    rmSync(held, { force: true });
  }
}
