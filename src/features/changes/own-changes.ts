import { dirname } from 'node:path';
import { markOf } from '../../core/checks/check-record';
import { isCode } from '../../core/checks/code-paths';
import { thisTurn, turnStart } from '../../core/events/turn';
import type { SessionRecord } from '../../core/ledger/schema';
import type { Mark, Repo } from '../../core/run/code';
import type { Facts } from '../../core/run/facts';
import { lastOf } from '../../core/run/fold';
import { unique } from '../../lib/list';
import { pathWithin } from '../../lib/text/paths';

export interface OwnChange {
  readonly repo: Repo;
  /** The code that this session changed, and that still differs from what it found. */
  readonly paths: readonly string[];
  /** The code before that work began. */
  readonly base: Mark;
}

const marksOf = (facts: Facts, repo: Repo) => facts.sessionLog('marked').filter(({ root }) => root === repo.root);

const markAt = (facts: Facts, repo: Repo, seq: number): Mark | undefined =>
  marksOf(facts, repo).findLast((each) => each.mark && each.seq <= seq)?.mark;

/** Whatever differs at this moment is not the doing of what the session does next. */
export function marking(facts: Facts, repo: Repo): SessionRecord {
  const [last, now] = [markAt(facts, repo, Infinity), facts.snapshot(repo)];
  const same = last?.tree === now.tree && last.head === now.head;
  return { type: 'marked', root: repo.root, mark: same ? undefined : markOf(now) };
}

/** The checkout of this repository that holds a file, and the file's path in it. */
export function placeOfFile(facts: Facts, file: string): { repo: Repo; path: string } | undefined {
  const isOurs = ({ commonDir }: Repo): boolean => commonDir === facts.repo?.commonDir;
  let repo = facts.repo && facts.repoAt(file);
  // A file in a submodule or a nested repository belongs to the checkout around it.
  while (repo && !isOurs(repo) && repo.root === repo.main && dirname(repo.root) !== repo.root)
    repo = facts.repoAt(dirname(repo.root));
  const path = repo && isOurs(repo) && pathWithin(repo.root, facts.realPath(file));
  return repo && path ? { repo, path } : undefined;
}

export function ranSinceMark(facts: Facts, repo: Repo): Set<string> {
  const since = marksOf(facts, repo).at(-1)?.seq ?? Infinity;
  return new Set(
    thisTurn(facts, 'ran').flatMap(({ root, seq, did }) => (root === repo.root && seq > since ? did : [])),
  );
}

/** What the session's commands changed since the last mark. A commit that it did not make is someone else's. */
export function changedByCommands(facts: Facts, repo: Repo): string[] {
  const [ran, mark] = [ranSinceMark(facts, repo), markAt(facts, repo, Infinity)];
  if (!mark || !ran.has('write')) return [];
  const { dirty } = facts.snapshot(repo);
  const isDirty = (path: string): boolean =>
    Object.hasOwn(dirty, path) || (path.includes('/') && isDirty(dirname(path)));
  return facts.changedSince(mark, repo).filter((path) => ran.has('commit') || isDirty(path));
}

/** The paths on record in a stretch of the session that still differ from the code as that stretch found it. */
function recorded(facts: Facts, repo: Repo, from: number, to: number, more: readonly string[] = []) {
  const entries = [...facts.sessionLog('edited'), ...facts.sessionLog('changed')].filter(
    (entry) => entry.root === repo.root && entry.seq > from && entry.seq < to,
  );
  const named = new Set([...entries.flatMap((entry) => (entry.type === 'edited' ? entry.path : entry.paths)), ...more]);
  const firstMark = marksOf(facts, repo).find(({ seq }) => seq > from)?.seq ?? -1;
  const mark = markAt(facts, repo, firstMark);
  if (!mark || ![...named].some(isCode)) return undefined;
  const paths = facts.changedSince(mark, repo).filter((path) => named.has(path) && isCode(path));
  return paths.length > 0 ? { paths, base: mark } : undefined;
}

/**
 * The code that this turn changed, with any from earlier turns that were cut short before a stop could judge them.
 * Undefined, at no cost in git, for a turn that wrote nothing.
 */
export function ownChange(facts: Facts, repo: Repo): OwnChange | undefined {
  const start = turnStart(facts);
  const now = recorded(facts, repo, start, Infinity, changedByCommands(facts, repo));
  const first = marksOf(facts, repo)[0]?.mark;
  if (!now || !first) return undefined;
  const judged = facts.sessionLog('judged').findLast((entry) => entry.root === repo.root && entry.seq < start);
  const earlier = recorded(facts, repo, judged?.seq ?? -1, start);
  // Undoing the session's own work is no change.
  const differs = new Set(facts.changedSince(first, repo));
  const paths = unique([...now.paths, ...(earlier?.paths ?? [])]).filter((path) => differs.has(path));
  return paths.length > 0 ? { repo, paths, base: (earlier ?? now).base } : undefined;
}

/** One change for each checkout that this turn worked in. */
export function ownChanges(facts: Facts): OwnChange[] {
  const roots = new Set([...thisTurn(facts, 'edited'), ...thisTurn(facts, 'ran')].map(({ root }) => root));
  return [...roots].flatMap((root) => {
    const repo = facts.repoAt(root);
    return (repo?.root === root && ownChange(facts, repo)) || [];
  });
}

/** The paths of a change that differ from a mark. */
export function differing(paths: readonly string[], mark: Mark, { repo }: OwnChange, facts: Facts): string[] {
  const changed = new Set(facts.changedSince(mark, repo));
  return paths.filter((path) => changed.has(path));
}

/** The change without what a run's gates have already passed, or its user waived. */
export function beyondEndedRun(change: OwnChange, facts: Facts): OwnChange {
  const run = facts.run();
  const ended = run?.root === change.repo.root && (run.phase === 'complete' || run.phase === 'unverified');
  const last = ended ? lastOf(run, 'closed') : undefined;
  // A run that changed no code has judged none, not even what was changed before it began.
  const judged = last && last.how !== 'unneeded';
  return judged ? { ...change, paths: differing(change.paths, last.mark, change, facts) } : change;
}
