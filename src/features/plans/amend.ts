import { resultsOf } from '../../core/checks/results';
import type { Caveat, RunRecord, Step } from '../../core/ledger/schema';
import { entriesOf, firstOpenStep, lastOf, type Run, withRecords } from '../../core/run/fold';
import { type GateRule, gate } from '../../core/run/gate';
import { fewOf, oneLine } from '../../lib/text/excerpt';
import { batchOf, membersOf } from './groups';

/** Under one number, a task about other files in other words is a new task, and the old one was removed. */
function isRewording(old: Step, step: Step): boolean {
  if (old.files?.length) return old.files.some((path) => step.files?.includes(path));
  const lines = old.text.split('\n').slice(1).filter(Boolean);
  return lines.filter((line) => step.text.includes(line)).length * 2 >= lines.length;
}

const hasBegun = (run: Run, key: string | undefined): boolean =>
  [...run.dispatches, ...entriesOf(run, 'check')].some(({ step }) => step === key);

/** A batch whose tasks are all unchanged stays one step. Any other falls apart, and its finished tasks stay finished. */
function acrossBatches(run: Run, single: readonly Step[]): { before: Step[]; fresh: Step[]; closings: RunRecord[] } {
  const byKey = new Map(single.map((step) => [step.key, step]));
  const replaced = new Map<string, Step[]>();
  const closings: RunRecord[] = [];
  const before = run.steps.flatMap((step) => {
    const keys = membersOf(step);
    if (!step.tasks || keys.length === 1) return step.tasks ? [step] : [];
    const members = keys.flatMap((key) => byKey.get(key) ?? []);
    if (members.length === keys.length) {
      for (const key of keys) replaced.set(key, key === keys[0] ? batchOf(members) : []);
      return [step];
    }
    const [how, mark] = [run.closed.get(step.key)?.how, lastOf(run, 'closed')?.mark];
    if (how && mark) closings.push(...keys.map((key) => ({ type: 'closed' as const, step: key, how, mark })));
    return keys.map(
      (key, n) =>
        byKey.get(key) ?? { ...step, key, id: `task-${step.tasks?.[n]}`, tasks: step.tasks?.slice(n, n + 1) ?? [] },
    );
  });
  return { before, fresh: single.flatMap((step) => replaced.get(step.key) ?? [step]), closings };
}

/** A check whose program is missing was a wrong command, and one that has only lost its last arguments got wider. */
function dropped(run: Run, before: Step, after: Step): RunRecord[] {
  return (before.checks ?? []).flatMap(({ command, key, expect }): RunRecord[] => {
    const covers = (other: string): boolean => other === key || (key.startsWith(`${other} `) && !key.includes('&&'));
    const kept = after.checks?.some((check) => check.expect === expect && covers(check.key));
    const wasWrong = resultsOf(run).findLast(({ keys }) => keys.includes(key))?.outcome === 'not-installed';
    const wasAgreed = run.start.steps.some(({ checks }) => checks?.some((check) => check.key === key));
    if (kept || wasWrong || !wasAgreed || expect === 'fail') return [];
    return [{ type: 'check-dropped', task: after.id, command, key }];
  });
}

/** The user has said yes to a changed spec since the plan was last read, so this edit carries out their decision. */
function followsUsersYes(run: Run): boolean {
  const [yes, ...earlier] = entriesOf(run, 'agreed').toReversed();
  return !!yes && yes.seq > (lastOf(run, 'amended')?.seq ?? 0) && earlier.some(({ path }) => path === yes.path);
}

/** Putting a check back lifts its caveat. */
export const droppedChecks = (run: Run): Caveat[] =>
  entriesOf(run, 'check-dropped').flatMap(({ key, task, command }) => {
    const isBack = run.steps.some(({ id, checks }) => id === task && checks?.some((check) => check.key === key));
    const text = `An edit to the plan took the check \`${oneLine(command, 200)}\` from ${task}.`;
    return isBack ? [] : { code: 'check-changed', text };
  });

/**
 * The run's tasks after an edit to its plan. Unchanged tasks keep their records. An edited one starts afresh with
 * the checks that it now names, and one that was taken out before it was built waits for the user's waiver.
 */
export function amendedTasks(recorded: Run, single: readonly Step[]): { steps: Step[]; records: RunRecord[] } {
  const { before, fresh, closings } = acrossBatches(recorded, single);
  const run = withRecords(recorded, closings);
  const [oldKeys, newKeys] = [new Map(before.map((step) => [step.key, step])), new Set(fresh.map(({ key }) => key))];
  const gone = before.filter(({ key }) => !newKeys.has(key));
  const touched: string[] = [];
  const losses: RunRecord[] = [];
  const steps = fresh.map((step) => {
    const same = oldKeys.get(step.key);
    if (same) {
      losses.push(...dropped(run, same, step));
      return { ...step, ...(same.revised && { revised: true }) };
    }
    touched.push(step.id);
    const byTitle = gone.findIndex(({ title }) => title === step.title);
    const index = byTitle >= 0 ? byTitle : gone.findIndex((old) => old.id === step.id && isRewording(old, step));
    const [earlier] = index < 0 ? [] : gone.splice(index, 1);
    if (earlier) losses.push(...dropped(run, earlier, step));
    return earlier && (earlier.revised || run.closed.has(earlier.key)) ? { ...step, revised: true } : step;
  });
  const left = gone.map((step) =>
    run.closed.has(step.key)
      ? { ...step, gates: step.gates.filter(({ name }) => name !== 'lane') }
      : { ...step, gates: [gate('removed')] },
  );
  const ruling: RunRecord = {
    type: 'ruling',
    step: '',
    decision: `The plan was amended in mid-run: ${fewOf(touched, 10)}`,
    why: 'Its file was edited.',
    cost: 'The work may no longer match what was first asked for.',
    evidence: run.start.source.name,
    byPawl: true,
  };
  // The task in hand is finished first, or its commits would be taken for those of a task that was opened again.
  const inHand = firstOpenStep(run)?.key;
  const cut = steps.findIndex(({ key }) => key === inHand) + 1;
  const waits = (step: Step, n: number): boolean => n < cut - 1 && !run.closed.has(step.key) && hasBegun(run, inHand);
  const sooner = steps.filter((step, n) => n < cut && !waits(step, n));
  const ordered = [...sooner, ...steps.filter(waits), ...steps.slice(cut)];
  const isRuling = touched.length > 0 && (losses.length > 0 || !followsUsersYes(run));
  return { steps: [...left, ...ordered], records: [...closings, ...losses, ...(isRuling ? [ruling] : [])] };
}

/** Stands in for a task that was taken out of the plan before it was built. */
export const removed: GateRule = {
  name: 'removed',
  need: () => ({
    kind: 'ruling',
    user: true,
    missing: ['This task was removed from the plan. Put it back, or ask the user to type `/pawl:waive REASON`.'],
  }),
};
