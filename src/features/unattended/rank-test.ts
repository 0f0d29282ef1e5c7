/** What the samples show of a change. `unsure` asks for more of them. */
export type Finding = 'better' | 'worse' | 'same' | 'unsure';

/**
 * Each look may be the lucky one, so each is held to 0.7%, one-sided. Five samples that all beat five others just pass.
 * Over every look, a change that gains nothing is accepted about 2% of the time.
 */
const SURE = 2.45;

/** A change that looks this much worse is measured on, so that a loss is not taken for no change. */
const SUSPECT = -1.7;

/** The lead that a change must have, with that many samples a side, for more of them to be worth taking. */
const HOPE = [
  { samples: 80, lead: Number.POSITIVE_INFINITY },
  { samples: 40, lead: 1.1 },
  { samples: 20, lead: 0.4 },
  { samples: 10, lead: -0.4 },
  { samples: 0, lead: -1.4 },
];

/** Mann and Whitney's statistic in standard deviations: how far `ours` tend to lie above `theirs`. */
function leadOf(ours: readonly number[], theirs: readonly number[]): number {
  const [pairs, total] = [ours.length * theirs.length, ours.length + theirs.length];
  const wins = ours.reduce((sum, a) => theirs.reduce((inner, b) => inner + Math.sign(a - b) / 2, sum), 0);
  const ties = new Map<number, number>();
  for (const value of [...ours, ...theirs]) ties.set(value, (ties.get(value) ?? 0) + 1);
  const tied = [...ties.values()].reduce((sum, size) => sum + size ** 3 - size, 0);
  const spread = Math.sqrt((pairs / 12) * (total + 1 - tied / (total * (total - 1))));
  return (Math.sign(wins) * Math.max(0, Math.abs(wins) - 0.5)) / spread || 0;
}

/** Ranks ignore how far out an outlier lies, which suits timings on a busy machine. */
export function compare(changed: readonly number[], best: readonly number[], better: 'lower' | 'higher'): Finding {
  const sign = better === 'lower' ? -1 : 1;
  if (new Set(changed).size === 1 && new Set(best).size === 1) {
    // A count or a size has no noise to see through.
    const gain = sign * ((changed[0] ?? 0) - (best[0] ?? 0));
    return gain > 0 ? 'better' : gain < 0 ? 'worse' : 'same';
  }
  const lead = sign * leadOf(changed, best);
  if (Math.abs(lead) >= SURE) return lead > 0 ? 'better' : 'worse';
  if (lead <= SUSPECT && changed.length < 80) return 'unsure';
  return lead >= (HOPE.find(({ samples }) => changed.length >= samples)?.lead ?? 0) ? 'unsure' : 'same';
}
