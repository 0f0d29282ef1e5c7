import type { Review } from '../../../core/ledger/parts';
import type { Mark, Repo } from '../../../core/run/code';
import { activeRun, type Facts } from '../../../core/run/facts';
import { diffFiles, type FileDiff, joinFiles } from '../../../lib/diff';
import { UsageError } from '../../../lib/problem/errors';
import { bullets, fenced } from '../../../lib/text/brief-text';
import { oneLine } from '../../../lib/text/excerpt';
import { requireRepo } from '../../../system/cli/run-access';
import { changeBetween } from '../../../system/git/changes';
import { tryGit } from '../../../system/git/git';
import { emptyTree, takeSnapshot } from '../../../system/git/snapshot';
import { ignoredAmong } from '../../../system/models/ignored';
import type { Workspace } from '../../../system/workspace/workspace';
import { ownChanges } from '../../changes/own-changes';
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
  /** The user's own untracked files, which are never sent. */
  readonly untracked?: readonly string[];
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
  const subject = reviewSubject({ run: position.run, step, facts }, review);
  return {
    title: `${step.id} (${review} review)`,
    repo: facts.workRepo() ?? requireRepo(workspace),
    subject,
    ...(due && { due }),
  };
}

const outsideRun = ({ root }: Repo, range: string, diff: string): ReviewSubject => ({
  review: 'final',
  root,
  range,
  diff,
  about: [],
});

const EVERYTHING = { pathspecs: [], byproducts: new Set<string>() };

const commitMark = (repo: Repo, head: string): Mark => ({
  head,
  tree: head ? tryGit(repo.root, ['rev-parse', `${head}^{tree}`]).out.trim() : emptyTree(repo),
  dirty: {},
});

/** What the agent has changed in this checkout: the open run's work, or else this turn's. */
function agentsWork(repo: Repo, facts: Facts): { base: Mark; files: FileDiff[] } | undefined {
  const run = activeRun(facts);
  const own =
    run?.root === repo.root
      ? { base: run.start.base, paths: undefined }
      : ownChanges(facts).find((each) => each.repo.root === repo.root);
  const files = own ? diffFiles(facts.probe.change(own.base, undefined, repo).diff) : [];
  return own && { base: own.base, files: files.filter(({ path }) => own.paths?.includes(path) ?? true) };
}

/** The agent's change as a run's reviewer would get it, if it has made one. */
export function agentsChange(repo: Repo, facts: Facts): Change | undefined {
  const { base, files = [] } = agentsWork(repo, facts) ?? {};
  const range = `${base?.head || 'the start'}..HEAD and uncommitted changes`;
  return files.length > 0
    ? { title: "this session's change", repo, subject: outsideRun(repo, range, joinFiles(files)) }
    : undefined;
}

/** From a commit, by default the last, to the files on disk. Of the untracked files, only those that the agent made. */
export function workingChange(repo: Repo, facts: Facts, title = 'the working diff', since?: string): Change {
  const now = takeSnapshot(repo, EVERYTHING);
  const base = since ?? now.head;
  const made = new Set(agentsWork(repo, facts)?.files.flatMap(({ path, created }) => (created ? [path] : [])));
  const untracked = now.untracked.filter((path) => !made.has(path));
  const { diff } = changeBetween(repo, commitMark(repo, base), now, {
    ...EVERYTHING,
    usersFiles: new Map(untracked.map((path) => [path, now.dirty[path] ?? ''])),
  });
  const range = `${base || 'the start'}..${now.head} and uncommitted changes`;
  return {
    title,
    repo,
    untracked: untracked.filter((path) => !path.startsWith('.pawl/')),
    subject: outsideRun(repo, range, diff),
  };
}

function commitOf({ root }: Repo, name: string): string {
  const { ok, out } = tryGit(root, ['rev-parse', '--verify', '--quiet', '--end-of-options', `${name}^{commit}`]);
  if (ok) return out.trim();
  throw new UsageError(`${oneLine(name)} is not a commit here. Give a range such as main..HEAD, or fetch it first.`);
}

/** `A..B` and `A...B` are what B adds since it left A. `A` alone runs on to the files on disk. */
export function rangeChange(repo: Repo, range: string, facts: Facts): Change {
  const [, from = range, to] = range.match(/^(.*?)\.{2,3}(.*)$/s) ?? [];
  const [start, tip] = [commitOf(repo, from || 'HEAD'), commitOf(repo, to || 'HEAD')];
  const base = tryGit(repo.root, ['merge-base', start, tip]).out.trim();
  if (!base)
    throw new UsageError(`The ends of ${oneLine(range)} share no history here. In a shallow clone, fetch more.`);
  if (to === undefined) return workingChange(repo, facts, `the changes since ${range}`, base);
  const { diff } = changeBetween(repo, commitMark(repo, base), commitMark(repo, tip), EVERYTHING);
  return { title: range, repo, tip, subject: outsideRun(repo, `${base}..${tip}`, diff) };
}

export const withQuestion = (subject: ReviewSubject, question: string): ReviewSubject => ({
  ...subject,
  about: [...subject.about, ['The intent, and what to look at', fenced(question)]],
});

/** A file that is ignored can still be in a diff: it was added by force, or is being taken out of git. */
export function withoutIgnored(repo: Repo, subject: ReviewSubject): { subject: ReviewSubject; withheld: string[] } {
  const [files, fixed] = [diffFiles(subject.diff), diffFiles(subject.fix ?? '')];
  const ignored = ignoredAmong(repo, [...new Set([...files, ...fixed].flatMap(({ path, from }) => [path, from]))]);
  const isIgnored = ({ path, from }: { path: string; from: string }): boolean => ignored.has(path) || ignored.has(from);
  const withheld = files.filter(isIgnored).map(({ path }) => path);
  return {
    withheld,
    subject: {
      ...subject,
      about: [...subject.about, ['Changed, but not shown because git ignores them', bullets(withheld)]],
      diff: joinFiles(files.filter((file) => !isIgnored(file))),
      fix: joinFiles(fixed.filter((file) => !isIgnored(file))),
    },
  };
}
