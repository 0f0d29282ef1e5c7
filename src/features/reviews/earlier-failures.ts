import type { Verdict } from '../../core/agents/fold';
import type { Facts } from '../../core/run/facts';
import { entriesOf, type Run } from '../../core/run/fold';

/** A review that failed in an earlier run, of code that is still here. */
export interface EarlierFailure {
  readonly run: Run;
  readonly verdict: Verdict;
  /** The files that were reviewed, and whose change has not been taken back. */
  readonly paths: readonly string[];
  /** None of the files that were reviewed has changed since. */
  readonly untouched: boolean;
}

/** The run's failed reviews that no later verdict, waiver or closed step has answered. */
export const unanswered = (run: Run): Verdict[] =>
  run.verdicts.filter(
    ({ pass, step, review, seq, tree }) =>
      !pass &&
      !run.closed.has(step) &&
      !entriesOf(run, 'waived').some((waiver) => waiver.step === step && waiver.seq > seq) &&
      !run.verdicts.some((later) => later.seq > seq && later.review === review && later.tree !== tree),
  );

/** A failed review belongs to the code, so abandoning or pausing its run does not shed it. Oldest first. */
export function earlierFailures(current: Run, facts: Facts): EarlierFailure[] {
  const earlier = current.start.parent ? [] : facts.probe.runsBefore(current.id);
  return earlier.flatMap((run, n) => {
    const passedSince = earlier
      .slice(n + 1)
      .flatMap(({ verdicts }) => verdicts.filter(({ pass, review }) => pass && review === 'final'));
    return unanswered(run).flatMap((verdict) => {
      const { mark, paths } = verdict.covers ?? { mark: { ...verdict, dirty: {} }, paths: undefined };
      if (passedSince.some(({ covers }) => covers?.paths.some((path) => paths?.includes(path) ?? true))) return [];
      const [sinceBase, sinceReview] = [facts.changedSince(run.start.base), facts.changedSince(mark)];
      const remaining = sinceBase.filter((path) => paths?.includes(path) ?? true);
      const same = remaining.filter((path) => !sinceReview.includes(path));
      // On another branch, the same file may have changed for some other reason.
      const here = run.branch === current.branch ? remaining.length > 0 : same.length > 0;
      return here ? [{ run, verdict, paths: remaining, untouched: same.length === (paths ?? remaining).length }] : [];
    });
  });
}
