import type { Facts } from '../../core/run/facts';
import { diffFiles, type FileDiff } from '../../lib/diff';
import { matchesAny } from '../../lib/text/glob';
import { differing, type OwnChange } from '../changes/own-changes';
import { runIn } from '../checks/known-checks';
import { outsideReviews } from '../reviews/outside-run';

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
  const { matches } = compiled;
  return paths.filter((path) => matches(path));
}

/** The diff of the change's own files, without the user's other uncommitted work. */
export function diffOf({ repo, paths, base }: OwnChange, facts: Facts): FileDiff[] {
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
  return (
    written.paths.length > LARGE * files ||
    diffOf(written, facts).reduce((sum, file) => sum + linesIn(file), 0) > LARGE * lines
  );
}

export interface Unreviewed {
  readonly why: 'sensitive' | 'large';
  readonly paths: readonly string[];
  readonly failed: boolean;
}

/** What no reviewer has passed as it stands, of a sensitive or a large change. An open run's own gates ask for its review. */
export function unreviewed(change: OwnChange, facts: Facts): Unreviewed | undefined {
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
