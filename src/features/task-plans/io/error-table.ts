import { resolve } from 'node:path';
import type { RunRecord } from '../../../core/ledger/schema';
import { isTaskPlan } from '../../../core/run/fold';
import { ERROR_COLUMNS, ERRORS_HEADING } from '../../../lib/languages/task-plan-labels';
import { editLines, linesOf } from '../../../lib/text/markdown';
import { redact } from '../../../lib/text/redact';
import type { Mirror } from '../../../system/feature';
import { rewriteFile } from '../../../system/files';
import { asCode } from '../next-action';
import { outlineOf } from '../outline';

type Failure = Extract<RunRecord, { type: 'command-failed' }>;

const cellsOf = (row: string): string[] =>
  row
    .trim()
    .split(/(?<!\\)\|/)
    .slice(1, -1);

/** The plan with a row for the failure in its table of errors. A later attempt changes only that row's number. */
function withRow(bytes: Buffer, { command, error, attempt }: Failure): Buffer {
  const { sections, at } = outlineOf(new TextDecoder().decode(bytes));
  const section = sections.find(({ text }) => ERRORS_HEADING.test(text));
  const body = section ? linesOf(section.line + 1, section.ownEnd) : [];
  const isRow = (line: number): boolean => at(line).startsWith('|');
  const head = body.find((line) => isRow(line) && /^[|:\s-]+$/.test(at(line + 1)));
  if (!head) return bytes;
  const rows = linesOf(head + 1, body.find((line) => line > head && !isRow(line + 1)) ?? head + 1);
  const names = cellsOf(at(head));
  const named = names.findIndex((name) => ERROR_COLUMNS.error.test(name));
  const what = Math.max(0, named);
  const tries = names.findIndex((name) => ERROR_COLUMNS.attempt.test(name));
  const text = [command, error]
    .flatMap((part) => (part ? asCode(redact(part), 120) : []))
    .join(': ')
    .replaceAll('|', '\\|');
  return editLines(bytes, (lines) => {
    const end = lines[0]?.match(/[\r\n]+$/)?.[0] ?? '\n';
    const [lead = ''] = text.split('`: `');
    const own = attempt > 1 ? rows.findLast((line) => at(line).includes(lead)) : undefined;
    const cells = own
      ? cellsOf(lines[own - 1] ?? '')
      : names.map((_, n) => (n === what ? Buffer.from(` ${text} `).toString('latin1') : ' '));
    const row = `|${cells.map((cell, n) => (n === tries ? ` ${attempt} ` : cell)).join('|')}|${end}`;
    const last = rows.at(-1) ?? head;
    if (own) lines[own - 1] = row;
    else lines[last - 1] = `${lines[last - 1]?.replace(/[\r\n]+$/, '')}${end}${row}`;
  });
}

export const errorRows: Mirror = (run, added, facts) => {
  for (const record of isTaskPlan(run) ? added : []) {
    if (record.type !== 'command-failed' || record.attempt === 0) continue;
    rewriteFile(resolve(run.root, run.start.source.name), facts.runFolder(run), (bytes) => withRow(bytes, record));
  }
};
