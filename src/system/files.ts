import { mkdirSync, readFileSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { UsageError } from '../lib/problem/errors';

export const MAX_DOCUMENT_BYTES = 10 * 1024 * 1024;

export const isFile = (path: string): boolean => {
  try {
    return statSync(path).isFile();
  } catch {
    // Users' words are tried as paths, and may be too long or otherwise no path at all.
    return false;
  }
};

/** A file's bytes, or undefined where there is no file. One past the limit is refused unread. */
export function readBytes(path: string): Buffer | undefined {
  if (!isFile(path)) return undefined;
  if (statSync(path).size > MAX_DOCUMENT_BYTES) throw new UsageError(`${path} is over the 10 MB limit. Split it.`);
  return readFileSync(path);
}

export function readText(path: string): string | undefined {
  const bytes = readBytes(path);
  return bytes && new TextDecoder().decode(bytes);
}

/** Readers see the old file or the new one, never a part. `wanted` is asked at the last moment. */
export function replaceFile(path: string, content: string | Uint8Array, wanted = () => true): void {
  const temporary = `${path}.${process.pid}.tmp`;
  mkdirSync(dirname(path), { recursive: true });
  try {
    writeFileSync(temporary, content, { mode: statSync(path, { throwIfNoEntry: false })?.mode ?? 0o666 });
    if (wanted()) renameSync(temporary, path);
  } finally {
    rmSync(temporary, { force: true });
  }
}
