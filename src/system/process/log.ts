import { closeSync, mkdirSync, openSync, readSync, rmSync, writeSync } from 'node:fs';
import { dirname } from 'node:path';
import { StringDecoder } from 'node:string_decoder';

const HEAD_CHARS = 16_000_000;
const TAIL_CHARS = 1_000_000;

/** A private file that keeps the start and the end of any amount of output. */
export function openLog(path: string): { write(text: string): void; close(): void } {
  mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
  rmSync(path, { force: true });
  const file = openSync(path, 'wx', 0o600);
  let [seen, tail, inTail] = [0, [] as string[], 0];
  const put = (text: string): void => {
    try {
      writeSync(file, text);
    } catch {
      // A full disk costs the log, not the result.
    }
  };
  return {
    write(text) {
      if (seen < HEAD_CHARS) put(text);
      else inTail += tail.push(text) && text.length;
      seen += text.length;
      while (inTail - (tail[0]?.length ?? 0) > TAIL_CHARS) inTail -= tail.shift()?.length ?? 0;
    },
    close() {
      if (inTail > TAIL_CHARS) put('\n[Pawl left out the middle of this output.]\n');
      put(tail.join(''));
      closeSync(file);
    },
  };
}

/** Reads a file of any size in little memory. A line of over a million characters loses its middle. */
export function* linesOf(path: string): Generator<string> {
  const [file, buffer, decoder] = [openSync(path, 'r'), Buffer.allocUnsafe(1 << 16), new StringDecoder()];
  try {
    let rest = '';
    for (let size = readSync(file, buffer); size > 0; size = readSync(file, buffer)) {
      const lines = decoder.write(buffer.subarray(0, size)).split('\n');
      lines[0] = rest.slice(0, TAIL_CHARS) + lines[0];
      rest = lines.pop() ?? '';
      yield* lines;
    }
    if (rest) yield rest;
  } finally {
    closeSync(file);
  }
}
