import type { Step } from '../ledger/records/parts';
import type { RunRecord } from '../ledger/schema';
import { fewOf } from '../text/excerpt';
import type { Run } from './fold';
import { gate } from './gate';

const isRemoved = ({ gates }: Step): boolean => gates[0]?.name === 'removed';

/**
 * The run's tasks after an edit to its plan. Unchanged tasks keep their records. An edited one starts afresh but keeps
 * the checks it had, and one that was taken out before it was built waits for the user's waiver.
 */
export function amendedTasks(run: Run, fresh: readonly Step[]): { steps: Step[]; records: RunRecord[] } {
  const before = run.steps.filter(({ tasks }) => tasks);
  const [oldKeys, newKeys] = [new Map(before.map((step) => [step.key, step])), new Set(fresh.map(({ key }) => key))];
  const gone = before.filter(({ key }) => !newKeys.has(key));
  const touched: string[] = [];
  const steps = fresh.map((step) => {
    const same = oldKeys.get(step.key);
    if (same) return { ...step, checks: same.checks ?? [] };
    touched.push(step.id);
    const byTitle = gone.findIndex(({ title }) => title === step.title);
    const index = byTitle >= 0 ? byTitle : gone.findIndex(({ id }) => id === step.id);
    const [earlier] = index < 0 ? [] : gone.splice(index, 1);
    if (earlier && run.closed.has(earlier.key)) return step;
    const kept = earlier?.checks?.length ? earlier.checks : earlier && run.start.test ? [run.start.test.check] : [];
    return {
      ...step,
      checks: [...new Map([...(step.checks ?? []), ...kept].map((check) => [check.key, check])).values()],
    };
  });
  const left = gone.map((step) =>
    run.closed.has(step.key) || isRemoved(step) ? step : { ...step, gates: [gate('removed')] },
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
  return { steps: [...left, ...steps], records: touched.length > 0 ? [ruling] : [] };
}
