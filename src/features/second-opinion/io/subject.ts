import type { Review } from '../../../core/ledger/parts';
import type { Repo } from '../../../core/run/code';
import { diffFiles, joinFiles } from '../../../lib/diff';
import { UsageError } from '../../../lib/problem/errors';
import { bullets, fenced } from '../../../lib/text/brief-text';
import { oneLine } from '../../../lib/text/excerpt';
import { diffSince, PLAIN_DIFF } from '../../../system/git/changes';
import { git, tryGit } from '../../../system/git/git';
import { takeSnapshot } from '../../../system/git/snapshot';
import { ignoredAmong } from '../../../system/models/ignored';
import type { Workspace } from '../../../system/workspace/workspace';
import type { ReviewSubject } from '../../reviews/reviewer-brief';
import { reviewSubject } from '../../reviews/run-briefs';

/** The review that a run is waiting for. */
export interface Due {
  readonly step: string;
  readonly review: Review;
  readonly tree: string;
  readonly head: string;
}

export interface Change {
  /** What results call it. */
  readonly title: string;
  readonly repo: Repo;
  readonly subject: ReviewSubject;
  /** The commit that findings refer to. Without one, they refer to the files on disk. */
  readonly tip?: string;
  readonly due?: Due;
}

export function dueReview(workspace: Workspace): Due | undefined {
  const facts = workspace.facts();
  const position = facts.position();
  const { step, need } = position?.current ?? {};
  if (position?.run.phase !== 'open' || !step || !need?.review) return undefined;
  const { tree, head } = facts.snapshot();
  return { step: step.key, review: need.review, tree, head };
}

/** The current step's work, as its reviewer agent would be shown it. */
export function stepChange(workspace: Workspace): Change {
  const facts = workspace.facts();
  const position = facts.position();
  if (position?.run.phase !== 'open' || !position.current)
    throw new UsageError('No run is open, so there is no current task. `pawl review` reviews the working diff.');
  const { step } = position.current;
  const due = dueReview(workspace);
  const review = due?.review ?? (step.tasks ? 'spec' : 'final');
  const history = workspace.history();
  const subject = reviewSubject({ run: position.run, step, facts }, review, history);
  return { title: `${step.id} (${review} review)`, repo: history.repo, subject, ...(due && { due }) };
}

const outsideRun = ({ root }: Repo, range: string, diff: string): ReviewSubject => ({
  review: 'final',
  root,
  range,
  diff,
  asked: [],
});

/** From a commit, by default the last, to the files on disk. */
export function workingChange(repo: Repo, title = 'the working diff', since?: string): Change {
  const everything = { pathspecs: [], byproducts: new Set<string>() };
  const now = takeSnapshot(repo, everything);
  const base = since ?? now.head;
  const range = `${base || 'the start'}..${now.head} and uncommitted changes`;
  return { title, repo, subject: outsideRun(repo, range, diffSince(repo, base, now, everything)) };
}

function commitOf({ root }: Repo, name: string): string {
  const { ok, out } = tryGit(root, ['rev-parse', '--verify', '--quiet', '--end-of-options', `${name}^{commit}`]);
  if (ok) return out.trim();
  throw new UsageError(`${oneLine(name)} is not a commit here. Give a range such as main..HEAD, or fetch it first.`);
}

/** `A..B` and `A...B` are what B adds since it left A. `A` alone runs on to the files on disk. */
export function rangeChange(repo: Repo, range: string): Change {
  const [, from = range, to] = range.match(/^(.*?)\.{2,3}(.*)$/s) ?? [];
  const [start, tip] = [commitOf(repo, from || 'HEAD'), commitOf(repo, to || 'HEAD')];
  const base = tryGit(repo.root, ['merge-base', start, tip]).out.trim();
  if (!base)
    throw new UsageError(`The ends of ${oneLine(range)} share no history here. In a shallow clone, fetch more.`);
  if (to === undefined) return workingChange(repo, `the changes since ${range}`, base);
  const diff = git(repo.root, [...PLAIN_DIFF, base, tip, '--']);
  return { title: range, repo, tip, subject: outsideRun(repo, `${base}..${tip}`, diff) };
}

export const withQuestion = (subject: ReviewSubject, question: string): ReviewSubject => ({
  ...subject,
  asked: [...subject.asked, ['The intent, and what to look at', fenced(question)]],
});

/** A file that is ignored can still be in a diff: it was added by force, or is being taken out of git. */
export function withoutIgnored(repo: Repo, subject: ReviewSubject): { subject: ReviewSubject; withheld: string[] } {
  const [files, fixed] = [diffFiles(subject.diff), diffFiles(subject.fix?.diff ?? '')];
  const ignored = ignoredAmong(repo, [...new Set([...files, ...fixed].flatMap(({ path, from }) => [path, from]))]);
  const isIgnored = ({ path, from }: { path: string; from: string }): boolean => ignored.has(path) || ignored.has(from);
  const withheld = files.filter(isIgnored).map(({ path }) => path);
  return {
    withheld,
    subject: {
      ...subject,
      asked: [...subject.asked, ['Changed, but not shown because git ignores them', bullets(withheld)]],
      diff: joinFiles(files.filter((file) => !isIgnored(file))),
      ...(subject.fix && { fix: { ...subject.fix, diff: joinFiles(fixed.filter((file) => !isIgnored(file))) } }),
    },
  };
}
