import { dispatchLine } from '../../core/agents/dispatch';
import { resultText, runIn } from '../../core/checks/results';
import { reaction } from '../../core/events/reaction';
import { activeRun, type Facts } from '../../core/run/facts';
import { diffFiles, type FileDiff, joinFiles } from '../../lib/diff';
import { sum } from '../../lib/list';
import { fewOf } from '../../lib/text/excerpt';
import { matchesAny } from '../../lib/text/paths';
import { beyondEndedRun, differing, type OwnChange, ownChanges } from '../changes/own-changes';
import { briefOutsideRun, outsideReviewer, outsideReviews } from '../reviews/outside-run';
import { type Missing, resultsFor } from './missing-check';

/** A reviewer that is dispatched while a change with no run needs its review gets Pawl's brief. */
export const briefReviewer = reaction('record', ['before-agent'], (event, facts) => {
  if (event.agent || event.type !== facts.host.agentType('reviewer') || activeRun(facts)) return undefined;
  for (const whole of ownChanges(facts)) {
    const change = beyondEndedRun(whole, facts);
    const why = unreviewed(change, facts)?.paths;
    if (!why) continue;
    const [diff, checks] = [joinFiles(diffOf(change, facts)), resultsFor(change, facts).map(resultText)];
    return briefOutsideRun(event, { repo: change.repo, paths: change.paths, diff, why, checks }, facts);
  }
  return undefined;
});

const RECENT_REVIEWS = 5;
/** A change is large at this many times the size of a small one. */
const LARGE = 5;
const GENERATED = /(^|\/)([^/]*[.-]lock\.(json|ya?ml)|[^/]*\.(lock|snap|map|min\.\w+)|go\.sum)$/;

// Compiling the globs costs more than a git call, and the resident hook process meets the same ones at every stop.
let compiled: { key: string; matches: (path: string) => boolean } | undefined;

function sensitiveAmong(paths: readonly string[], facts: Facts): string[] {
  const globs = facts.settings().sensitivePaths;
  const key = globs.join('\0');
  if (compiled?.key !== key) compiled = { key, matches: matchesAny(globs) };
  return paths.filter((path) => compiled?.matches(path));
}

/** The diff of the change's own files, without the user's other uncommitted work. */
function diffOf({ repo, paths, base }: OwnChange, facts: Facts): FileDiff[] {
  const own = new Set(paths);
  return diffFiles(facts.probe.change(base, undefined, repo).diff).filter(
    ({ path, from }) => own.has(path) || own.has(from),
  );
}

function linesIn({ text }: FileDiff): number {
  const lines = text.includes('\n@@') ? text.slice(text.indexOf('\n@@')).split('\n') : [];
  return Math.max(...['+', '-'].map((sign) => lines.filter((line) => line.startsWith(sign)).length));
}

function isLarge(change: OwnChange, facts: Facts): boolean {
  const { files, lines } = facts.settings().smallChange;
  const written = { ...change, paths: change.paths.filter((path) => !GENERATED.test(path)) };
  return written.paths.length > LARGE * files || sum(diffOf(written, facts).map(linesIn)) > LARGE * lines;
}

interface Unreviewed {
  readonly why: 'sensitive' | 'large';
  readonly paths: readonly string[];
  readonly failed: boolean;
}

/** What no reviewer has passed as it stands, of a sensitive or a large change. An open run's own gates ask for its review. */
function unreviewed(change: OwnChange, facts: Facts): Unreviewed | undefined {
  if (change.paths.length === 0 || runIn(change.repo, facts)) return undefined;
  const verdicts = new Map<string, boolean>();
  const reviews = outsideReviews(facts).filter(({ root }) => root === change.repo.root);
  for (const { mark, paths, pass } of reviews.slice(-RECENT_REVIEWS)) {
    const stale = new Set(differing(change.paths, mark, change, facts));
    for (const path of paths) if (pass !== undefined && !stale.has(path)) verdicts.set(path, pass);
  }
  const open = change.paths.filter((path) => !verdicts.get(path));
  const sensitive = sensitiveAmong(open, facts);
  const paths =
    sensitive.length > 0 ? sensitive : open.length > 0 && isLarge({ ...change, paths: open }, facts) ? open : [];
  const why = sensitive.length > 0 ? 'sensitive' : 'large';
  return paths.length > 0 ? { why, paths, failed: paths.some((path) => verdicts.has(path)) } : undefined;
}

/** `afterCheck`: the hold asks for a check first. */
export function missingReview(change: OwnChange, facts: Facts, afterCheck: boolean): Missing | undefined {
  const review = unreviewed(change, facts);
  if (!review) return undefined;
  const files = fewOf(review.paths);
  const what = review.why === 'sensitive' ? 'A sensitive path changed' : 'This is a large change with no run';
  const first = review.failed ? 'Its review failed: fix the findings, then' : afterCheck ? 'Then' : 'So';
  return {
    hold: `${what} (${files}), which needs one review. ${first} dispatch the reviewer; Pawl briefs it.\n${dispatchLine(outsideReviewer(facts), facts)}`,
    notice: `the ${review.why} change to ${files} has no passing review`,
  };
}
