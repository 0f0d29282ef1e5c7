import type { Unchecked } from '../../core/ledger/format';

/** Format 1 said only in words that a pull request was stacked. */
export function upgradeSight(record: Unchecked): Unchecked[] | undefined {
  const below = record.type === 'pr-seen' && String(record.blockers).match(/stacked on #(\d+)/)?.[1];
  return below ? [{ ...record, stackedOn: Number(below) }] : undefined;
}
