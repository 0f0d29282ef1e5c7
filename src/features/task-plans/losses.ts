import type { Step } from '../../core/ledger/parts';
import type { RunRecord } from '../../core/ledger/schema';
import { entriesOf, type Run } from '../../core/run/fold';
import { count, fewOf, oneLine } from '../../lib/text/excerpt';
import type { PhaseStep } from './phase-steps';
import { isPhaseKey } from './task-plan';

export function progressShown(pairs: readonly PhaseStep[], isClosed: (step: Step) => boolean) {
  const ticked = pairs.flatMap(({ phase }) => [
    ...phase.boxes.filter((box) => box.ticked),
    ...phase.slots.filter(({ isBox, status }) => isBox && status === 'complete'),
  ]);
  const finished = pairs.filter(
    ({ step, phase }) => isClosed(step) && ['complete', 'unverified'].includes(phase.status),
  );
  return { ticks: ticked.length, finished: finished.map(({ step }) => step.key) };
}

/** Records what the file shows now, and whether that is less than before: the sign of a write that undid another. */
export function progressRecords(run: Run, pairs: readonly PhaseStep[]): RunRecord[] {
  const now = progressShown(pairs, ({ key }) => run.closed.has(key));
  const before = entriesOf(run, 'plan-seen').at(-1) ?? { ...now, seq: 0 };
  // Pawl marked these finished itself after it last read the file, unless the phase has no place for a status.
  const unmarkable = new Set(
    pairs.flatMap(({ step, phase }) => (phase.slots.every(({ isBox }) => isBox) ? [step.key] : [])),
  );
  const closedSince = [...run.closed.values()].filter(
    ({ seq, step }) => seq > before.seq && isPhaseKey(step) && !unmarkable.has(step),
  );
  const had = new Set([...before.finished, ...closedSince.map(({ step }) => step)]);
  const finished = [...had].filter((key) => !now.finished.includes(key));
  const lost = now.ticks < before.ticks || finished.length > 0;
  if (!lost && now.ticks === before.ticks && now.finished.join() === before.finished.join()) return [];
  return [
    { type: 'plan-seen', ...now },
    ...(lost ? [{ type: 'plan-loss', ticks: before.ticks, finished } as const] : []),
  ];
}

/** Stands until the progress is back, or the agent has noted something since. */
export function lossWarning(run: Run): string | undefined {
  const loss = entriesOf(run, 'plan-loss').at(-1);
  const seen = entriesOf(run, 'plan-seen');
  const [then, now] = [seen.findLast(({ seq }) => seq < (loss?.seq ?? 0)), seen.at(-1)];
  if (!loss || !then || !now) return undefined;
  const answered = [entriesOf(run, 'noted'), entriesOf(run, 'closed')].some((all) => (all.at(-1)?.seq ?? 0) > loss.seq);
  const ids = run.steps.flatMap(({ key, id }) =>
    loss.finished.includes(key) && !now.finished.includes(key) ? [id] : [],
  );
  const what = [
    ...(now.ticks < loss.ticks ? [count(loss.ticks - then.ticks, 'tick')] : []),
    ...(ids.length > 0 ? [`the finished ${fewOf(ids)}`] : []),
  ];
  if (answered || what.length === 0) return undefined;
  return `Warning: ${what.join(' and ')} vanished from ${oneLine(run.start.source.name)}. A write may have undone another: read it, and put back what was lost.`;
}
