import type { RunRecord, Step } from '../../core/ledger/schema';
import { type Facts, nobodyThere } from '../../core/run/facts';
import { entriesOf, lastOf, type Run } from '../../core/run/fold';
import { closingStep, type GateRule, gate, inStep } from '../../core/run/gate';
import type { Language } from '../../lib/languages/planning-text';
import { compact } from '../../lib/list';
import { digest } from '../../lib/text/digest';
import { asData, count, fewOf, oneLine } from '../../lib/text/excerpt';
import { editDistance } from '../../lib/text/nearest';
import { languageOf } from './next-action';
import {
  inWorkOrder,
  isPhaseStep,
  isRemovedStep,
  matchSteps,
  type PhaseStep,
  planOf,
  runnablePlan,
  stepName,
} from './phase-steps';
import { isPhaseKey, openBoxes, type TaskPlan } from './task-plan';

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
function progressRecords(run: Run, pairs: readonly PhaseStep[]): RunRecord[] {
  const now = progressShown(pairs, ({ key }) => run.closed.has(key));
  const before = lastOf(run, 'plan-seen') ?? { ...now, seq: 0 };
  // Pawl marked these finished itself after it last read the file, unless the phase has no place for a status.
  const unmarkable = pairs.filter(({ phase }) => phase.slots.every(({ isBox }) => isBox)).map(({ step }) => step.key);
  const closedSince = [...run.closed.values()].flatMap(({ seq, step }) => (seq > before.seq ? step : []));
  const had = new Set([
    ...before.finished,
    ...closedSince.filter((key) => isPhaseKey(key) && !unmarkable.includes(key)),
  ]);
  const finished = [...had].filter((key) => !now.finished.includes(key));
  const lost = now.ticks < before.ticks || finished.length > 0;
  if (!lost && now.ticks === before.ticks && now.finished.join() === before.finished.join()) return [];
  const seen: RunRecord = { type: 'plan-seen', ...now };
  return lost ? [seen, { type: 'plan-loss', ticks: before.ticks, finished }] : [seen];
}

/** Stands until the progress is back, or the agent has noted something since. */
export function lossWarning(run: Run): string | undefined {
  const loss = lastOf(run, 'plan-loss');
  const seen = entriesOf(run, 'plan-seen');
  const [then, now] = [seen.findLast(({ seq }) => seq < (loss?.seq ?? 0)), seen.at(-1)];
  if (!loss || !then || !now) return undefined;
  const answered = [entriesOf(run, 'noted'), entriesOf(run, 'closed')].some((all) => (all.at(-1)?.seq ?? 0) > loss.seq);
  const lost = run.steps.filter(({ key }) => loss.finished.includes(key) && !now.finished.includes(key));
  const phases = lost.length > 0 && `the finished ${fewOf(lost.map(({ id }) => id))}`;
  const what = compact([now.ticks < loss.ticks && count(loss.ticks - then.ticks, 'tick'), phases]);
  if (answered || what.length === 0) return undefined;
  return `Warning: ${what.join(' and ')} vanished from ${oneLine(run.start.source.name)}. A write may have undone another: read it, and put back what was lost.`;
}

const storedGoal = ({ goal }: TaskPlan): string => oneLine(goal, 4000);

/** Punctuation, case and wrapping do not change what a goal says. */
const gist = (text: string): string => text.toLowerCase().replace(/[^\p{L}\p{N}]+/gu, '');

export const scopeRecord = (plan: TaskPlan, steps: readonly Step[], language: Language): RunRecord => ({
  type: 'plan-scope',
  goal: storedGoal(plan),
  phases: steps.filter(isPhaseStep).map((step) => ({ step: step.key, name: stepName(step) })),
  language,
});

/** A corrected or shortened name is the same work. */
function reworded(before: string, after: string): boolean {
  const [a, b] = [gist(before), gist(after)];
  return a.includes(b) || editDistance(a, b) <= Math.max(a.length, b.length) * 0.4;
}

/** What the plan asks for now that the user has not agreed to. */
function unagreedChanges(run: Run, plan: TaskPlan, steps: readonly Step[]): string[] {
  const { goal = '', phases = [] } = lastOf(run, 'plan-scope') ?? {};
  const agreed = new Map(phases.map(({ step, name }) => [step, name]));
  const added = steps.filter(isPhaseStep).flatMap((step) => {
    const name = agreed.get(step.key);
    if (name === undefined) return [`Added: ${step.title}`];
    return reworded(name, stepName(step)) ? [] : [`Replaced "${name}" with: ${step.title}`];
  });
  const now = storedGoal(plan);
  // In a long goal, show the part that differs.
  const differsAt = goal.split('').findIndex((letter, n) => letter !== now[n]);
  const from = Math.max(0, (differsAt < 0 ? goal.length : differsAt) - 120);
  const part = (text: string): string => (from > 0 ? '…' : '') + oneLine(text.slice(from), 240);
  const moved = goal !== '' && gist(goal) !== gist(now);
  return [...(moved ? [`Goal was: ${part(goal)}`, `Goal is now: ${part(now) || '(none)'}`] : []), ...added];
}

/** The step that waits for the user's yes, if one is needed. Its key changes with the plan, which voids an earlier yes. */
function scopeStep(run: Run, plan: TaskPlan, steps: readonly Step[]): Step | undefined {
  const changes = unagreedChanges(run, plan, steps);
  if (changes.length === 0) return undefined;
  const key = `scope-${entriesOf(run, 'plan-scope').length}-${digest(gist(storedGoal(plan)) + changes.join('\n'))}`;
  return { key, id: 'scope', kind: 'approval', title: 'The goal or scope changed', text: '', gates: [gate('scope')] };
}

/** The user said yes to a task plan's changed goal or added phases. */
export const scopeGate: GateRule = {
  name: 'scope',
  need(context) {
    if (inStep(context, 'approved').length > 0) return undefined;
    const ways = 'Show them, then run `pawl approve`, which asks them; or undo the edit.';
    const { run, facts } = context;
    const changes = asData(unagreedChanges(run, planOf(run, facts), run.steps).join('\n'), 900);
    const missing = [`This change to the plan needs the user's yes. ${ways}\n${changes}`];
    return { kind: 'approval', user: true, missing };
  },
  onClose: ({ run, facts }) => ({ records: [scopeRecord(planOf(run, facts), run.steps, languageOf(run))] }),
};

/** Whether a closed phase must open again: a box is open, or an inherited phase no longer says complete. */
function mustReopen(run: Run, { step, phase }: PhaseStep): boolean {
  const how = run.closed.get(step.key)?.how;
  if (how === 'inherited') return phase.status !== 'complete';
  return (how === 'held' || how === 'unchecked') && openBoxes(phase).length > 0;
}

const removedStep = (step: Step): Step => ({ ...step, gates: [gate('removed', stepName(step))] });

function parkedScope(run: Run, step: Step | undefined, facts: Facts): RunRecord[] {
  if (!step || !nobodyThere(facts) || entriesOf(run, 'parked').some((parked) => parked.step === step.key)) return [];
  const question = `The goal or scope of ${run.start.source.name} was changed. Do you agree?`;
  const options = ['Approve it', 'Undo the edit'];
  return [{ type: 'parked', step: step.key, question, options, fallback: 'Keep to the agreed plan.' }];
}

/** Brings the run in line with its edited file. */
export function amendTaskPlan(run: Run, facts: Facts): RunRecord[] {
  const text = facts.read(run.start.source.name) ?? '';
  const plan = runnablePlan(run.start.source.name, text);
  const amended = (steps: Step[]): RunRecord => ({ type: 'amended', digest: digest(text), preamble: '', steps });
  // The file is gone, or in the middle of being written. The current phase says so, and nothing is forgotten.
  if (plan.phases.length === 0) return [amended([...run.steps])];
  const earlier = run.steps.filter((step) => isPhaseStep(step) || isRemovedStep(step));
  const { pairs, gone } = matchSteps(plan, earlier, `@${run.length}`);
  const reopened = new Set(pairs.flatMap((pair) => (mustReopen(run, pair) ? [pair.step.key] : [])));
  const isClosed = ({ key }: Step): boolean => run.closed.has(key) && !reopened.has(key);
  const lastAgreed = lastOf(run, 'plan-scope');
  const agreed = new Set(lastAgreed?.phases.map(({ step }) => step));
  const removed = gone.filter(({ key }) => agreed.has(key) || run.closed.has(key)).map(removedStep);
  const steps = inWorkOrder(pairs, isClosed);
  const scope = scopeStep(run, plan, steps);
  // A goal that is written for the first time changes nothing, and is the one to keep to from now on.
  const firstGoal = !scope && plan.goal !== '' && lastAgreed?.goal === '';
  return [
    amended([...(scope ? [scope] : []), ...removed, ...steps, closingStep]),
    ...(firstGoal ? [scopeRecord(plan, steps, languageOf(run))] : []),
    ...progressRecords(run, pairs),
    ...[...reopened].map((step): RunRecord => ({ type: 'reopened', step })),
    ...parkedScope(run, scope, facts),
  ];
}
