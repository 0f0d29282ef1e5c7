import type { GateName, Step } from '../ledger/parts';
import { entriesOf, type Run } from './fold';

/** The current step as the ledger has it, which costs no look at the tree. */
export const firstOpenStep = (run: Run): Step | undefined => run.steps.find(({ key }) => !run.closed.has(key));

export const hasGate = ({ gates }: Step, gate: GateName): boolean => gates.some(({ name }) => name === gate);

export const openStepKey = (run: Run): string => firstOpenStep(run)?.key ?? '';

export const stepWith = (run: Run, gate: GateName): Step | undefined => run.steps.find((each) => hasGate(each, gate));

/** A plan's work stays on one branch, once that is chosen. */
export const keepsToBranch = ({ start, steps, closed }: Run): boolean =>
  start.source.kind === 'plan' && (steps[0]?.key !== 'branch' || closed.has('branch'));

/** The id that people know a step by. A task that was amended away keeps its old one. */
export function stepIds(run: Run): (key: string) => string {
  const all = [run.start, ...entriesOf(run, 'amended')].flatMap(({ steps }) => steps);
  const ids = new Map(all.map(({ key, id }) => [key, id]));
  return (key) => ids.get(key) ?? key;
}
