import type { RunRecord } from '../../core/ledger/schema';
import { entriesOf } from '../../core/run/fold';
import { inStep, type StepContext } from '../../core/run/gate';
import { isPhaseKey } from './task-plan';

/** The record of the files that changed in this phase and are not in its log yet. */
export function unloggedChanges(context: StepContext): RunRecord[] {
  const logged = new Set(inStep(context, 'files-changed').flatMap(({ paths }) => paths));
  const base =
    entriesOf(context.run, 'closed').findLast(({ step }) => isPhaseKey(step))?.mark ?? context.run.start.base;
  const paths = context.facts.changedSince(base).filter((path) => !logged.has(path));
  return paths.length > 0 ? [{ type: 'files-changed', step: context.step.key, paths }] : [];
}
