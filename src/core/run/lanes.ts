import type { Step } from '../ledger/parts';
import type { RunEntry } from '../ledger/schema';
import { entriesOf, type Run } from './fold';

// With `--parallel`, each task of a wave is a run of its own in its own worktree, its lane, with all the usual gates.

const waveOf = ({ gates }: Step): string | undefined => gates.find(({ name }) => name === 'lane')?.args[0];

export const joinOf = (run: Run, key: string): RunEntry<'joined'> | undefined =>
  entriesOf(run, 'joined').findLast(({ step }) => step === key);

/** The tasks that run beside this one, itself included, and have not come back yet. */
export const waveAt = (run: Run, step: Step): Step[] =>
  run.steps.filter(
    (each) =>
      waveOf(each) !== undefined &&
      waveOf(each) === waveOf(step) &&
      !run.closed.has(each.key) &&
      !joinOf(run, each.key),
  );

export const openLanes = (run: Run): RunEntry<'lane'>[] =>
  run.phase === 'open' ? entriesOf(run, 'lane').filter(({ step }) => !joinOf(run, step)) : [];
