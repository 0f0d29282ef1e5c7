import { readSync, writeSync } from 'node:fs';
import { UsageError } from '../lib/problem';
import { pause } from './files';

/** Standard input, refused as soon as it passes the limit. */
export function readStdin(limitMegabytes: number): Buffer {
  const chunks: Buffer[] = [];
  for (let total = 0; total <= limitMegabytes * 1024 * 1024; ) {
    const chunk = Buffer.allocUnsafe(64 * 1024);
    try {
      const length = readSync(0, chunk);
      if (length === 0) return Buffer.concat(chunks);
      chunks.push(Buffer.from(chunk.subarray(0, length)));
      total += length;
    } catch (error) {
      // A non-blocking pipe has nothing yet; Windows ends a pipe with an error.
      const { code } = error as NodeJS.ErrnoException;
      if (code === 'EOF') return Buffer.concat(chunks);
      if (code !== 'EAGAIN') throw error;
      pause(2);
    }
  }
  throw new UsageError(`The input is over the ${limitMegabytes} MB limit.`);
}

/** A pipe takes this much in one piece, or none of it. */
const PIPE_BYTES = 4096;

let streaming = false;

/** Setting up `process.stdout` costs a fifth of a Node start, so one short answer goes round it. */
export function writeOut(text: string): void {
  if (!streaming && process.platform !== 'win32' && Buffer.byteLength(text) <= PIPE_BYTES) {
    try {
      if (writeSync(1, text) === Buffer.byteLength(text)) return;
    } catch {
      // The stream waits for a full pipe, and reports any other error.
    }
  }
  // A reader such as `head` may leave early.
  if (!streaming)
    process.stdout.on('error', ({ code }: NodeJS.ErrnoException) => {
      if (code !== 'EPIPE') process.exitCode = 2;
    });
  streaming = true;
  process.stdout.write(text);
}
