import { closeSync, fstatSync, ftruncateSync, mkdtempSync, openSync, readSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { StringDecoder } from 'node:string_decoder';
import { setTimeout as sleep } from 'node:timers/promises';

const MAX_DISK_BYTES = 512_000_000;
const POLL_MS = 40;

/**
 * A child's standard streams, as files that are read while they grow. A stray process can hold a pipe open for ever,
 * and some sandboxes break the pipes that Node makes. While the text's reader `isBehind`, the rest waits in the files.
 */
export function openStreams(
  input: string | undefined,
  oneStream: boolean,
  onText: (text: string, stream: 'out' | 'err') => void,
  isBehind: () => boolean,
): { stdio: number[]; close(): Promise<void> } {
  const folder = mkdtempSync(join(tmpdir(), 'pawl-run-'));
  writeFileSync(join(folder, 'in'), input ?? '');
  const stdin = openSync(join(folder, 'in'), 'r');
  const outputs = (oneStream ? (['out'] as const) : (['out', 'err'] as const)).map((name) => ({
    name,
    file: openSync(join(folder, name), process.platform === 'win32' ? 'w+' : 'a+'),
    // On Windows a read moves the position that the child writes at, so reading has a handle of its own.
    reader: openSync(join(folder, name), 'r'),
    decoder: new StringDecoder(),
    at: 0,
  }));
  const remove = (): void => {
    try {
      rmSync(folder, { recursive: true, force: true });
    } catch {
      // Windows keeps a file that a stray process has open.
    }
  };
  if (process.platform !== 'win32') remove();
  const buffer = Buffer.allocUnsafe(1 << 16);
  const read = (): void => {
    for (const output of outputs) {
      const { size } = fstatSync(output.reader);
      // Writing to /dev/stderr by name empties the file.
      if (size < output.at) output.at = 0;
      for (let count = 1; count > 0 && output.at < size && !isBehind(); output.at += count) {
        count = readSync(output.reader, buffer, 0, buffer.length, output.at);
        onText(output.decoder.write(buffer.subarray(0, count)), output.name);
      }
      if (size <= MAX_DISK_BYTES) continue;
      if (output.at < size) onText('\n[Pawl left out some output, which was not read in time.]\n', output.name);
      ftruncateSync(output.file);
      output.at = 0;
    }
  };
  const timer = setInterval(read, POLL_MS);
  const files = outputs.map(({ file }) => file);
  return {
    stdio: [stdin, ...files, ...files].slice(0, 3),
    async close() {
      clearInterval(timer);
      for (read(); isBehind(); read()) await sleep(POLL_MS);
      for (const file of [stdin, ...files, ...outputs.map(({ reader }) => reader)]) closeSync(file);
      remove();
    },
  };
}
