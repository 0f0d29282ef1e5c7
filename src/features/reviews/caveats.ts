import type { Verdict } from '../../core/agents/fold';
import { findingText, openFindings } from '../../core/agents/rounds';
import type { Caveat } from '../../core/run/ending';
import type { Facts } from '../../core/run/facts';
import { entriesOf, type Run } from '../../core/run/fold';
import { unique } from '../../lib/list';
import { count, fewOf, oneLine } from '../../lib/text/excerpt';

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
const unanswered = (run: Run): Verdict[] =>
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

const INSTALLED = /(^|\/)(node_modules|site-packages)\/[^.].*\.\w+$/;

function finding(verdict: Verdict): string {
  const [first, ...more] = openFindings([verdict]);
  const text = oneLine(first ? findingText(first) : verdict.text, 200);
  return more.length > 0 ? `${text} (and ${more.length} more)` : text;
}

/** Failures of this run that it went past with the code unchanged. A waiver has its own say in the run's state. */
function overruled(run: Run): string[] {
  return run.verdicts.flatMap((verdict) => {
    const { pass, step, review, tree, seq, part } = verdict;
    if (pass) return [];
    const later = run.verdicts.filter(
      (each) => each.seq > seq && each.review === review && (review === 'final' || each.step === step),
    );
    if (later.some((each) => each.tree !== tree) || entriesOf(run, 'waived').some((each) => each.step === step))
      return [];
    if (later.some((each) => each.pass && each.part?.n === part?.n))
      return [`A second reviewer passed the code that failed its ${review} review: ${finding(verdict)}`];
    const ruled =
      (run.closed.get(step)?.seq ?? 0) > seq && entriesOf(run, 'ruling').some((each) => each.seq > seq && !each.byPawl);
    return ruled ? [`A ruling set aside the failed ${review} review: ${finding(verdict)}`] : [];
  });
}

/** Looks at other runs, and so only once this one is at its end. */
function inherited(run: Run, facts: Facts): string[] {
  if (run.steps.some(({ key }) => !run.closed.has(key))) return [];
  return earlierFailures(run, facts).flatMap(({ verdict, untouched }) =>
    untouched || !finalPass(run) ? [`A review of this code failed in an earlier run: ${finding(verdict)}`] : [],
  );
}

/** Installed packages that the agent edited by hand. Git ignores them, so the checks ran on code that no diff shows. */
function patchedPackages(run: Run, facts: Facts): string[] {
  const edited = facts
    .sessionLog('edited')
    .flatMap(({ root, at, path }) =>
      root === run.root && at >= run.start.at && INSTALLED.test(path) && facts.exists(path) ? path : [],
    );
  const changed = edited[0] ? facts.changedSince(run.start.base) : [];
  return changed.some((path) => path.endsWith('.patch'))
    ? []
    : unique(edited).filter((path) => !changed.includes(path));
}

const caveats = (code: Caveat['code'], texts: readonly string[]): Caveat[] => texts.map((text) => ({ code, text }));

const unreviewed = (paths: readonly string[]): Caveat[] =>
  caveats('unreviewed-files', paths[0] ? [`No reviewer was shown ${fewOf(paths)}.`] : []);

const finalPass = (run: Run): Verdict | undefined =>
  run.verdicts.findLast(({ review, pass }) => review === 'final' && pass);

export function reviewCaveats(run: Run): Caveat[] {
  const reported = run.verdicts.filter(({ source, pass }) => source === 'reported' && pass).length;
  const notSeen = `${count(reported, 'pass was', 'passes were')} reported by an agent, not observed.`;
  return [
    ...caveats('review-overruled', overruled(run)),
    ...caveats('reported-verdict', reported > 0 ? [notSeen] : []),
    ...unreviewed(finalPass(run)?.unshown ?? []),
  ];
}

export const checkoutCaveats = (run: Run, facts: Facts): Caveat[] => [
  ...caveats('review-overruled', inherited(run, facts)),
  ...unreviewed(finalPass(run) ? patchedPackages(run, facts) : []),
];

/** The failed reviews that still stand against the code, whatever became of their runs. `finish` repeats them. */
export function standingReviews(run: Run, facts: Facts): string[] {
  const earlier = run.phase === 'complete' ? [] : earlierFailures(run, facts).map(({ verdict }) => verdict);
  return [...earlier, ...unanswered(run)].map((verdict) => `The ${verdict.review} review failed: ${finding(verdict)}`);
}
