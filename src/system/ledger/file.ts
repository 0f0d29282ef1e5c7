import { appendFileSync, closeSync, existsSync, mkdirSync, openSync, readSync, statSync } from 'node:fs';
import { basename, dirname } from 'node:path';
import { FORMAT, type RecordFormat, recordsIn, type Unchecked } from '../../core/ledger/format';
import type { Ledger, Stored } from '../../core/ledger/schema';
import { messageOf, UsageError } from '../../lib/problem';
import { redact } from '../../lib/text/redact';

const MAX_LEDGER_BYTES = 128 * 1024 * 1024;
const CHUNK_BYTES = 1024 * 1024;

/** What Pawl later compares, runs or builds from is stored whole, with all that it holds. The rest is only shown. */
const WHOLE = new Set([
  ...'root cwd dir branch baseBranch path paths files wrote byproducts session step call agent run parent'.split(' '),
  ...'mark base before source command commands key keys typed checks test steps preamble subject unshown'.split(' '),
]);

function redacted(value: unknown): unknown {
  if (typeof value === 'string') return redact(value);
  if (Array.isArray(value)) return value.map(redacted);
  if (typeof value !== 'object' || value === null) return value;
  return Object.fromEntries(
    Object.entries(value).map(([key, inner]) => [key, WHOLE.has(key) ? inner : redacted(inner)]),
  );
}

/** One write, so that concurrent writers never interleave. The leading newline confines a torn write to its own line. */
export function appendRecords(
  file: string,
  records: readonly { type: string }[],
  format: Required<RecordFormat>,
): void {
  const at = new Date().toISOString();
  try {
    mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
    const lines = records.map((record) => {
      const optional = format.optional.includes(record.type) || undefined;
      return `\n${JSON.stringify(redacted({ v: FORMAT, at, ...record, optional }))}`;
    });
    appendFileSync(file, lines.join(''), { mode: 0o600 });
  } catch (error) {
    throw new UsageError(
      `Nothing was recorded: ${messageOf(error)}. Free some space or make ${dirname(file)} writable.`,
    );
  }
}

interface Progress {
  readonly identity: string;
  readonly entries: Stored<Unchecked>[];
  readonly damaged: number[];
  offset: number;
  line: number;
}

// A ledger only grows, so the resident hook process reads each byte once.
const progressOf = new Map<string, Progress>();

export function readLedger<Record>(file: string, format: Required<RecordFormat>): Ledger<Record> {
  if (!existsSync(file)) return { entries: [], damaged: [] };
  const stat = statSync(file);
  if (stat.size > MAX_LEDGER_BYTES)
    throw new UsageError(`${file} is over the 128 MB limit. Run \`pawl abandon --run ${basename(dirname(file))}\`.`);
  const identity = `${stat.ino} ${stat.birthtimeMs}`;
  let progress = progressOf.get(file);
  if (progress?.identity !== identity || progress.offset > stat.size) {
    progress = { identity, entries: [], damaged: [], offset: 0, line: 1 };
    progressOf.set(file, progress);
  }
  const torn = progress.offset < stat.size && readOn(file, stat.size, progress, format);
  // The validators have checked each entry against its type.
  const entries = progress.entries as unknown as Stored<Record>[];
  return { entries, damaged: torn ? [...progress.damaged, progress.line + 1] : progress.damaged };
}

/** Returns whether the last line is unreadable. It is left for next time, since its writer may not be done. */
function readOn(file: string, size: number, progress: Progress, format: Required<RecordFormat>): boolean {
  const descriptor = openSync(file, 'r');
  try {
    for (let length = CHUNK_BYTES; progress.offset < size; ) {
      const bytes = Buffer.allocUnsafe(Math.min(length, size - progress.offset));
      readSync(descriptor, bytes, 0, bytes.length, progress.offset);
      const atEnd = progress.offset + bytes.length === size;
      let start = 0;
      while (start < bytes.length) {
        const next = bytes.indexOf(10, start + 1);
        if (next < 0 && !atEnd) break;
        const end = next < 0 ? bytes.length : next;
        const line = bytes.toString('utf8', start, end).trim();
        const records = line ? parseLine(file, line, format, progress.entries) : [];
        if (!records && next < 0) return true;
        if (bytes[start] === 10) progress.line++;
        for (const record of records ?? [])
          progress.entries.push(Object.assign(record, { seq: progress.entries.length }));
        if (!records) progress.damaged.push(progress.line);
        progress.offset += end - start;
        start = end;
      }
      if (start === 0) length *= 2;
    }
    return false;
  } finally {
    closeSync(descriptor);
  }
}

function parseLine(file: string, line: string, format: Required<RecordFormat>, earlier: readonly Unchecked[]) {
  let value: Unchecked | null;
  try {
    value = JSON.parse(line);
  } catch {
    return undefined;
  }
  if (typeof value?.v === 'number' && value.v > FORMAT) {
    throw new UsageError(`${file} has format ${value.v}, and this Pawl reads format ${FORMAT}. Update Pawl.`);
  }
  return value ? recordsIn(value, format, earlier) : undefined;
}
