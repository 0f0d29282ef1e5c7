import { writeSync } from 'node:fs';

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
