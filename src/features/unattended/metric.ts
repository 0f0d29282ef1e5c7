import type { RunEntry } from '../../core/ledger/schema';
import { entriesOf, type Run } from '../../core/run/fold';
import { compare, type Finding } from './rank-test';

export type Harness = RunEntry<'harness'>;

export const harnessOf = (run: Run): Harness | undefined => entriesOf(run, 'harness').at(-1);

export interface Figure {
  readonly median: number;
  /** The spread from the 10th to the 90th percentile of the samples. */
  readonly noise: number;
}

export function figureOf(samples: readonly number[]): Figure {
  const sorted = samples.toSorted((a, b) => a - b);
  const at = (share: number): number => {
    const place = share * (sorted.length - 1);
    const [low = 0, high = low] = sorted.slice(Math.floor(place));
    return low + (high - low) * (place % 1);
  };
  return { median: at(0.5), noise: at(0.9) - at(0.1) };
}

/** Every sample of one tree. They are pooled, so that measuring again cannot wait for a lucky result. */
export const samplesAt = (run: Run, tree: string): number[] =>
  entriesOf(run, 'measured').flatMap(({ mark, samples }) => (mark.tree === tree ? samples : []));

export const measurementsOf = (run: Run, ...outcomes: RunEntry<'measured'>['outcome'][]) =>
  entriesOf(run, 'measured').filter(({ outcome }) => outcomes.includes(outcome));

const gain = ({ better }: Harness, from: number, to: number): number => (better === 'lower' ? from - to : to - from);

/** The samples of a tree and of the best code, as far as they were taken in turns; else all that there are of each. */
export function pairedSamples(run: Run, tree: string): { changed: number[]; best: number[]; inTurns: boolean } {
  const best = measurementsOf(run, 'baseline', 'accepted').at(-1);
  const paired = entriesOf(run, 'measured').filter(
    ({ mark, seq, against }) => mark.tree === tree && against && seq > (best?.seq ?? 0),
  );
  return paired.length > 0
    ? {
        changed: paired.flatMap(({ samples }) => samples),
        best: paired.flatMap(({ against = [] }) => against),
        inTurns: true,
      }
    : { changed: samplesAt(run, tree), best: samplesAt(run, best?.mark.tree ?? ''), inTurns: false };
}

export function findingAt(run: Run, harness: Harness, tree: string): Finding {
  const { changed, best } = pairedSamples(run, tree);
  return compare(changed, best, harness.better);
}

export const meetsTarget = (harness: Harness, { median }: Figure): boolean =>
  harness.target === undefined || gain(harness, harness.target, median) >= 0;

/** As in a migration that must keep parity: the job is then to stay on target, not to beat it. */
export function startedOnTarget(run: Run, harness: Harness): boolean {
  const [baseline] = measurementsOf(run, 'baseline');
  return harness.target !== undefined && baseline !== undefined && meetsTarget(harness, figureOf(baseline.samples));
}

export const shown = (value: number): string => String(Number.isInteger(value) ? value : Number(value.toPrecision(6)));
