import type { Verdict } from '../../core/agents/fold';
import { openFindings } from '../../core/agents/rounds';
import type { Caveat } from '../../core/run/caveats';
import type { Facts } from '../../core/run/facts';
import { entriesOf, type Run } from '../../core/run/fold';
import { count, fewOf, oneLine } from '../../lib/text/excerpt';
import { earlierFailures, unanswered } from './earlier-failures';

const INSTALLED = /(^|\/)(node_modules|site-packages)\/[^.].*\.\w+$/;

function finding(verdict: Verdict): string {
  const [first, ...more] = openFindings([verdict]);
  const text = oneLine(first ? `[${first.severity}] ${first.text}` : verdict.text, 200);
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
  const passed = run.verdicts.some(({ pass, review }) => pass && review === 'final');
  return earlierFailures(run, facts).flatMap(({ verdict, untouched }) =>
    untouched || !passed ? [`A review of this code failed in an earlier run: ${finding(verdict)}`] : [],
  );
}

/** Installed packages that the agent edited by hand. Git ignores them, so the checks ran on code that no diff shows. */
function patchedPackages(run: Run, facts: Facts): string[] {
  const edited = facts
    .sessionLog('edited')
    .filter(
      ({ root, at, path }) => root === run.root && at >= run.start.at && INSTALLED.test(path) && facts.exists(path),
    )
    .map(({ path }) => path);
  const changed = edited[0] ? facts.changedSince(run.start.base) : [];
  return changed.some((path) => path.endsWith('.patch'))
    ? []
    : [...new Set(edited)].filter((path) => !changed.includes(path));
}

export function reviewCaveats(run: Run, facts: Facts): Caveat[] {
  const reported = run.verdicts.filter(({ source, pass }) => source === 'reported' && pass).length;
  const last = run.verdicts.findLast(({ review, pass }) => review === 'final' && pass);
  const unshown = last ? [...(last.unshown ?? []), ...patchedPackages(run, facts)] : [];
  return [
    ...[...overruled(run), ...inherited(run, facts)].map((text): Caveat => ({ code: 'review-overruled', text })),
    ...(reported > 0
      ? [
          {
            code: 'reported-verdict',
            text: `${count(reported, 'pass was', 'passes were')} reported by an agent, not observed.`,
          } as const,
        ]
      : []),
    ...(unshown[0] ? [{ code: 'unreviewed-files', text: `No reviewer was shown ${fewOf(unshown)}.` } as const] : []),
  ];
}

/** The failed reviews that still stand against the code, whatever became of their runs. `finish` repeats them. */
export const standingReviews = (run: Run, facts: Facts): string[] =>
  [
    ...earlierFailures(run, facts)
      .map(({ verdict }) => verdict)
      .filter(() => run.phase !== 'complete'),
    ...unanswered(run),
  ].map((verdict) => `The ${verdict.review} review failed: ${finding(verdict)}`);
