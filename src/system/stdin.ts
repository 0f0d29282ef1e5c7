import { readSync } from 'node:fs';
import { UsageError } from '../lib/problem/errors';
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
