import { uniqueBy } from '../../lib/list';
import type { Unchecked } from '../ledger/format';
import type { Caveat, RunRecord, Step } from '../ledger/schema';
import type { Facts } from './facts';
import { hasGate, isLive, isTaskPlan, lastOf, type Run } from './fold';

export type { Caveat };

/** What every feature has to say of the run as it stands. */
export function caveatsNow(run: Run, facts: Facts, withCheckout = true): Caveat[] {
  const all = facts.registry.features.flatMap(({ caveats, checkoutCaveats }) => [
    ...(caveats?.(run, facts) ?? []),
    ...((withCheckout && facts.workRepo() && checkoutCaveats?.(run, facts)) || []),
  ]);
  return uniqueBy(all, caveatLine);
}

/** A run that has ended keeps the caveats that it ended with. */
export const caveatsOf = (run: Run, facts: Facts, withCheckout = true): readonly Caveat[] =>
  isLive(run) ? caveatsNow(run, facts, withCheckout) : (lastOf(run, 'ended')?.caveats ?? []);

export const caveatLine = ({ code, text }: Caveat): string => `${code}: ${text}`;

type RecordOf<Type> = Extract<RunRecord, { type: Type }>;

function whyUnverified(run: Run): string | undefined {
  const how = (step: Step | undefined) => step && run.closed.get(step.key)?.how;
  const needed = run.steps.filter((step) => how(step) !== 'unneeded');
  if (lastOf(run, 'waived') || needed.some((step) => how(step) === 'waived')) return 'The user waived a gate.';
  // A task plan's phases are checked one by one, and no later check stands in for one that had none.
  const judged = isTaskPlan(run) ? needed : [needed.findLast((step) => hasGate(step, 'green'))];
  return judged.some((step) => how(step) === 'unchecked') ? 'There was no check to run.' : undefined;
}

/** The only maker of `complete`. It takes the closing of the last step, so the run ends on the tree that was judged. */
export function ending(run: Run, { step, how, mark }: RecordOf<'closed'>, facts: Facts): RecordOf<'ended'> {
  const reason = whyUnverified(run);
  const shared = { type: 'ended', tree: mark.tree, caveats: caveatsNow(run, facts) } as const;
  return reason
    ? { ...shared, state: 'unverified', reason }
    : { ...shared, state: 'complete', reason: '', evidence: { step, changedCode: how !== 'unneeded' } };
}

/** Format 1 left the evidence to the closing before the end. */
export function upgradeEnding(record: Unchecked, earlier: readonly Unchecked[]): Unchecked[] | undefined {
  if (record.type !== 'ended' || record.state !== 'complete') return undefined;
  const last = earlier.findLast(({ type }) => type === 'closed');
  return [{ ...record, evidence: { step: last?.step ?? '', changedCode: last?.how !== 'unneeded' } }];
}

export function endedWithNoCode(run: Run): boolean {
  const ended = lastOf(run, 'ended');
  return run.phase === 'complete' && ended?.state === 'complete' && !ended.evidence.changedCode;
}
