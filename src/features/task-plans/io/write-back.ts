import { resolve } from 'node:path';
import type { RunRecord } from '../../../core/ledger/schema';
import type { Facts } from '../../../core/run/facts';
import { isTaskPlan, type Run } from '../../../core/run/fold';
import { ERROR_COLUMNS, ERRORS_HEADING } from '../../../lib/languages/task-plan-labels';
import { compact } from '../../../lib/list';
import { linesOf } from '../../../lib/text/markdown';
import { redact } from '../../../lib/text/redact';
import type { Mirror } from '../../../system/feature';
import { rewriteFile } from '../../../system/files';
import { loadRun } from '../../../system/ledger/runs';
import { asCode } from '../next-action';
import { outlineOf } from '../phase-forms';
import { respell } from '../phase-line';
import { type PhaseStep, planIn, withPhases } from '../phase-steps';
import type { KnownStatus, Span, TaskPlan } from '../task-plan';

/**
 * Changes a run's file, by default its own. Each of `lines` has its line end and one character a byte, so that all else
 * comes back as it was saved. `text` is the same file, decoded.
 */
export function editLines(
  run: Run,
  facts: Facts,
  edit: (lines: string[], text: string) => void,
  path = run.start.source.name,
): void {
  rewriteFile(resolve(run.root, path), facts.runFolder(run), (bytes) => {
    const lines = bytes.toString('latin1').split(/(?<=\n|\r(?!\n))/);
    edit(lines, new TextDecoder().decode(bytes));
    return Buffer.from(lines.join(''), 'latin1');
  });
}

const MOVES = new Set(['amended', 'closed', 'reopened']);

type Edit = Span & { readonly to: string };

/** The status that the ledger gives a phase. Undefined leaves what the file says. */
function statusByLedger(run: Run, { step, phase }: PhaseStep, isNext: boolean): KnownStatus | undefined {
  const how = run.closed.get(step.key)?.how;
  if (how === 'inherited') return undefined;
  if (how) return how === 'held' ? 'complete' : 'unverified';
  if (phase.status === 'complete') return 'unverified';
  return isNext && phase.status === 'pending' ? 'in_progress' : undefined;
}

function editsFor(run: Run, plan: TaskPlan): Edit[] {
  const pairs = withPhases(run, plan);
  const begun = pairs.some(({ step }) => (run.closed.get(step.key)?.how ?? 'inherited') !== 'inherited');
  const next = pairs.find(({ step }) => !run.closed.has(step.key));
  const all = plan.phases.flatMap(({ slots }) => slots);
  const edits = pairs.flatMap((pair) => {
    const status = statusByLedger(run, pair, begun && pair === next);
    const stale = pair.phase.slots.filter((slot) => slot.status !== status);
    return status ? stale.map((slot) => ({ ...slot, to: respell(slot, status, all) })) : [];
  });
  const [kept, shown] = [plan.current?.kept, next ?? pairs.at(-1)];
  return kept && shown ? [...edits, { ...kept, to: `Phase ${shown.phase.id}` }] : edits;
}

/** The reader counts in composed text with no byte-order mark. This is the same place in the line as it was saved. */
function savedIndex(line: string, index: number): number {
  let counted = 0;
  for (const cluster of line.matchAll(/(?!^\ufeff).[\p{M}\u1160-\u11ff]*/gsu)) {
    if (counted >= index) return cluster.index;
    counted += cluster[0].normalize('NFC').length;
  }
  return line.length;
}

/** A line that is not UTF-8 is left as it is. */
function apply(lines: string[], edits: readonly Edit[]): void {
  for (const { line, from, text, to } of edits.toSorted((a, b) => b.from - a.from)) {
    const saved = Buffer.from(lines[line - 1] ?? '', 'latin1');
    const old = saved.toString();
    if (to === text || !Buffer.from(old).equals(saved)) continue;
    const edited = old.slice(0, savedIndex(old, from)) + to + old.slice(savedIndex(old, from + text.length));
    lines[line - 1] = Buffer.from(edited).toString('latin1');
  }
}

/** Makes the plan's statuses say what the ledger does, in the form that the file already uses. */
export const phaseStatuses: Mirror = (run, added, facts) => {
  const { repo } = facts;
  if (!repo || !isTaskPlan(run) || !added.some(({ type }) => MOVES.has(type))) return;
  // The run is read again under the lock: another process may have closed a phase since.
  editLines(run, facts, (lines, text) => apply(lines, editsFor(loadRun(repo, run.id), planIn(text))));
};

type Failure = Extract<RunRecord, { type: 'command-failed' }>;

const cellsOf = (row: string): string[] =>
  row
    .trim()
    .split(/(?<!\\)\|/)
    .slice(1, -1);

/** Gives the failure a row in the plan's table of errors. A later attempt changes only that row's number. */
function addRow(lines: string[], plan: string, { command, error, attempt }: Failure): void {
  const { sections, at } = outlineOf(plan);
  const section = sections.find(({ text }) => ERRORS_HEADING.test(text));
  const body = section ? linesOf(section.line + 1, section.ownEnd) : [];
  const isRow = (line: number): boolean => at(line).startsWith('|');
  const head = body.find((line) => isRow(line) && /^[|:\s-]+$/.test(at(line + 1)));
  if (!head) return;
  const rows = linesOf(head + 1, body.find((line) => line > head && !isRow(line + 1)) ?? head + 1);
  const names = cellsOf(at(head));
  const column = (pattern: RegExp): number => names.findIndex((name) => pattern.test(name));
  const [what, tries] = [Math.max(0, column(ERROR_COLUMNS.error)), column(ERROR_COLUMNS.attempt)];
  const parts = compact([command, error]).map((part) => asCode(redact(part), 120).replaceAll('|', '\\|'));
  const [lead = ''] = parts.join(': ').split('`: `');
  const own = attempt > 1 ? rows.findLast((line) => at(line).includes(lead)) : undefined;
  const text = Buffer.from(` ${parts.join(': ')} `).toString('latin1');
  const cells = own ? cellsOf(lines[own - 1] ?? '') : names.map((_, n) => (n === what ? text : ' '));
  const end = lines[0]?.match(/[\r\n]+$/)?.[0] ?? '\n';
  const row = `|${cells.map((cell, n) => (n === tries ? ` ${attempt} ` : cell)).join('|')}|${end}`;
  const last = rows.at(-1) ?? head;
  if (own) lines[own - 1] = row;
  else lines[last - 1] = `${lines[last - 1]?.replace(/[\r\n]+$/, '')}${end}${row}`;
}

export const errorRows: Mirror = (run, added, facts) => {
  for (const record of isTaskPlan(run) ? added : [])
    if (record.type === 'command-failed' && record.attempt > 0)
      editLines(run, facts, (lines, text) => addRow(lines, text, record));
};
