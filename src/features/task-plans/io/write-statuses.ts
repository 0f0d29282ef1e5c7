import { resolve } from 'node:path';
import { isTaskPlan, type Run } from '../../../core/run/fold';
import { editLines } from '../../../lib/text/markdown';
import type { Mirror } from '../../../system/feature';
import { realPath, rewriteFile } from '../../../system/files';
import { loadRun } from '../../../system/ledger/runs';
import { type PhaseStep, planIn, withPhases } from '../phase-steps';
import { respell } from '../status-words';
import type { KnownStatus, Span, TaskPlan } from '../task-plan';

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
  rewriteFile(realPath(resolve(run.root, run.start.source.name)), facts.runFolder(run), (bytes) =>
    // Read again under the lock: another process may have closed a phase since.
    editLines(bytes, (lines) => apply(lines, editsFor(loadRun(repo, run.id), planIn(new TextDecoder().decode(bytes))))),
  );
};
