import { uniqueBy } from '../../lib/list';
import type { Caveat } from '../ledger/parts';
import type { Facts } from './facts';
import { isLive, lastOf, type Run } from './fold';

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
