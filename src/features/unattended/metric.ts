import { stripVTControlCharacters } from 'node:util';
import type { RunEntry } from '../../core/ledger/schema';
import { entriesOf, lastOf, type Run } from '../../core/run/fold';
import { oneLine } from '../../lib/text/excerpt';
import { compare, type Finding } from './rank-test';

/** Digits inside a name (`p95`) or a version (`1.2.3`) are no number. */
const NUMBER = /(?<![\w.])(-?(?:\d{1,3}(?:,\d{3})+|\d+)(?:\.\d+)?(?:e[-+]?\d+)?|\.\d+)(?!\.?\d) ?([a-zµ%/]*)/gi;

export type Reading = { value: number; unit: string } | { fault: string };

/** The one number on the last line, or the first after `label`. What is unclear is a fault, never a guess. */
export function readNumber(output: string, label: string | undefined): Reading {
  // Package managers echo the script after `>` or `$`.
  const lines = stripVTControlCharacters(output)
    .split(/[\r\n]+/)
    .filter((line) => line.trim() !== '' && !/^([>$] |Done in )/.test(line));
  const line = label ? lines.findLast((each) => each.includes(label)) : lines.at(-1);
  if (line === undefined) return { fault: label ? `printed no line with "${oneLine(label)}"` : 'printed no number' };
  const text = label ? line.slice(line.indexOf(label) + label.length) : line;
  const [first, ...others] = text.matchAll(NUMBER);
  const quoted = `"${oneLine(line)}"`;
  const value = Number(first?.[1]?.replaceAll(',', ''));
  if (!first || !Number.isFinite(value) || /\b(NaN|Infinity|null|undefined)\b/.test(text.slice(0, first.index)))
    return { fault: `printed no number in ${quoted}` };
  if (/^,\d/.test(text.slice(first.index + first[0].length))) return { fault: `printed a decimal comma in ${quoted}` };
  if (!label && others.length > 0) return { fault: `printed several numbers in ${quoted}; name one with --label` };
  return { value, unit: first[2] ?? '' };
}

export type Harness = RunEntry<'harness'>;

export const harnessOf = (run: Run): Harness | undefined => lastOf(run, 'harness');

interface Figure {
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

export const baselineOf = (run: Run): RunEntry<'measured'> | undefined => measurementsOf(run, 'baseline')[0];

export const bestOf = (run: Run): RunEntry<'measured'> | undefined =>
  measurementsOf(run, 'baseline', 'accepted').at(-1);

export const measuredAt = (run: Run, tree: string): RunEntry<'measured'> | undefined =>
  entriesOf(run, 'measured').findLast(({ mark }) => mark.tree === tree);

/** The samples of a change, and of the best code so far. */
export interface Pool {
  readonly changed: number[];
  readonly best: number[];
}

/** Those that were taken in turns. */
export function pairedSamples(run: Run, tree: string): Pool {
  const since = bestOf(run)?.seq ?? 0;
  const paired = entriesOf(run, 'measured').filter(
    ({ mark, seq, against }) => mark.tree === tree && against && seq > since,
  );
  return { changed: paired.flatMap(({ samples }) => samples), best: paired.flatMap(({ against = [] }) => against) };
}

export const allSamples = (run: Run, tree: string): Pool => ({
  changed: samplesAt(run, tree),
  best: samplesAt(run, bestOf(run)?.mark.tree ?? ''),
});

/** Samples that were taken in turns make the fairer comparison, so where there are any they alone count. */
export function comparison(run: Run, { better }: Harness, tree: string): Pool & { finding: Finding } {
  const paired = pairedSamples(run, tree);
  const { changed, best } = paired.changed.length > 0 ? paired : allSamples(run, tree);
  return { changed, best, finding: compare(changed, best, better) };
}

export const meetsTarget = ({ target, better }: Harness, { median }: Figure): boolean =>
  target === undefined || (better === 'lower' ? median <= target : median >= target);

/** As in a migration that must keep parity: the job is then to stay on target, not to beat it. */
export function startedOnTarget(run: Run, harness: Harness): boolean {
  const baseline = baselineOf(run);
  return harness.target !== undefined && baseline !== undefined && meetsTarget(harness, figureOf(baseline.samples));
}

export const shown = (value: number): string => String(Number.isInteger(value) ? value : Number(value.toPrecision(6)));
