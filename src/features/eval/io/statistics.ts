const sum = (values: readonly number[]): number => values.reduce((a, b) => a + b, 0);

export interface Spread {
  readonly mean: number;
  /** The sample standard deviation. */
  readonly sd: number;
  readonly min: number;
  readonly max: number;
}

export function spreadOf(values: readonly number[]): Spread {
  const mean = sum(values) / values.length;
  const squares = sum(values.map((value) => (value - mean) ** 2));
  const sd = values.length > 1 ? Math.sqrt(squares / (values.length - 1)) : 0;
  return { mean, sd, min: Math.min(...values), max: Math.max(...values) };
}

const choose = (n: number, k: number): number => (k < 0 || k > n ? 0 : k === 0 ? 1 : (choose(n - 1, k - 1) * n) / k);

interface Tally {
  readonly passed: number;
  readonly runs: number;
}

/** Fisher's exact test, one-sided: how often `a` would lead `b` by this much if the two were really alike. */
export function chanceOfLead(a: Tally, b: Tally): number {
  const passed = a.passed + b.passed;
  const asFar = Array.from({ length: a.runs - a.passed + 1 }, (_, more) => a.passed + more);
  return sum(asFar.map((k) => choose(a.runs, k) * choose(b.runs, passed - k))) / choose(a.runs + b.runs, passed);
}
