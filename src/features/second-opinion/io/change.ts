import type { Review } from '../../../core/ledger/schema';
import type { Mark, Repo } from '../../../core/run/code';
import { activeRun, currentStep, type Facts } from '../../../core/run/facts';
import { diffFiles, type FileDiff, joinFiles } from '../../../lib/diff';
import { UsageError } from '../../../lib/problem';
import { oneLine } from '../../../lib/text/excerpt';
import type { Call } from '../../../system/cli/command';
import { requireRepo } from '../../../system/cli/run-access';
import { changeBetween } from '../../../system/git/changes';
import { askGit } from '../../../system/git/git';
import { markAt } from '../../../system/git/history';
import { emptyTree, takeSnapshot } from '../../../system/git/snapshot';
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

export interface Change extends ReviewSubject {
  /** What results call it. */
  readonly title: string;
  /** The commit that findings refer to. Without one, they refer to the files on disk. */
  readonly tip?: string;
  readonly due?: Due | undefined;
  /** The user's own untracked files, which are never sent. */
  readonly untracked?: readonly string[];
}

const EVERYTHING = { pathspecs: [], byproducts: new Set<string>() };
const OUTSIDE_RUN = { review: 'final', about: [] } as const;

export function dueReview(facts: Facts): Due | undefined {
  const current = currentStep(facts);
  if (!current?.need.review) return undefined;
  const { tree, head } = facts.snapshot();
  return { step: current.step.key, review: current.need.review, tree, head };
}

/** The current step's work, as its reviewer agent would be shown it. */
function stepChange(facts: Facts): Change {
  const current = currentStep(facts);
  if (!current)
    throw new UsageError('No run is open, so there is no current task. `pawl review` reviews the working diff.');
  const { step, need } = current;
  const review = need.review ?? (step.tasks ? 'spec' : 'final');
  return { ...reviewSubject(current, review), title: `${step.id} (${review} review)`, due: dueReview(facts) };
}

const commitMark = (repo: Repo, head: string): Mark =>
  head ? markAt(repo, head) : { head, tree: emptyTree(repo), dirty: {} };

/** What the agent has changed in this checkout: the open run's work, or else this turn's. */
function agentsWork(repo: Repo, facts: Facts): { base?: Mark; files: FileDiff[] } {
  const run = activeRun(facts);
  const own =
    run?.root === repo.root
      ? { base: run.start.base, paths: undefined }
      : ownChanges(facts).find((each) => each.repo.root === repo.root);
  if (!own) return { files: [] };
  const files = diffFiles(facts.probe.change(own.base, undefined, repo).diff);
  return { base: own.base, files: files.filter(({ path }) => own.paths?.includes(path) ?? true) };
}

/** From a commit, by default the last, to the files on disk. Of the untracked files, only those that the agent made. */
function workingChange(repo: Repo, facts: Facts, title = 'the working diff', since?: string): Change {
  const now = takeSnapshot(repo, EVERYTHING);
  const base = since ?? now.head;
  const made = new Set(agentsWork(repo, facts).files.flatMap(({ path, created }) => (created ? [path] : [])));
  const usersOwn = now.untracked.filter((path) => !made.has(path));
  const usersFiles = new Map(usersOwn.map((path) => [path, now.dirty[path] ?? '']));
  const { diff } = changeBetween(repo, commitMark(repo, base), now, { ...EVERYTHING, usersFiles });
  const range = `${base || 'the start'}..${now.head} and uncommitted changes`;
  const untracked = usersOwn.filter((path) => !path.startsWith('.pawl/'));
  return { ...OUTSIDE_RUN, title, root: repo.root, range, diff, untracked };
}

function commitOf({ root }: Repo, name: string): string {
  const commit = askGit(root, 'rev-parse', '--verify', '--quiet', '--end-of-options', `${name}^{commit}`);
  if (commit) return commit;
  throw new UsageError(`${oneLine(name)} is not a commit here. Give a range such as main..HEAD, or fetch it first.`);
}

/** `A..B` and `A...B` are what B adds since it left A. `A` alone runs on to the files on disk. */
function rangeChange(repo: Repo, range: string, facts: Facts): Change {
  const [, from = range, to] = range.match(/^(.*?)\.{2,3}(.*)$/s) ?? [];
  const [start, tip] = [commitOf(repo, from || 'HEAD'), commitOf(repo, to || 'HEAD')];
  const base = askGit(repo.root, 'merge-base', start, tip);
  if (!base)
    throw new UsageError(`The ends of ${oneLine(range)} share no history here. In a shallow clone, fetch more.`);
  if (to === undefined) return workingChange(repo, facts, `the changes since ${range}`, base);
  const { diff } = changeBetween(repo, commitMark(repo, base), commitMark(repo, tip), EVERYTHING);
  return { ...OUTSIDE_RUN, title: range, root: repo.root, range: `${base}..${tip}`, diff, tip };
}

/** What the command names. By default: the step whose review is due, else the agent's change, else the working diff. */
export function chosenChange({ args: [given], flag, workspace }: Call): Change {
  const [repo, facts] = [requireRepo(workspace), workspace.facts()];
  if (given !== undefined) return rangeChange(repo, given, facts);
  if (flag('working')) return workingChange(repo, facts);
  if (flag('task') || dueReview(facts)) return stepChange(facts);
  const { base, files } = agentsWork(repo, facts);
  if (files.length === 0) return workingChange(repo, facts);
  const range = `${base?.head || 'the start'}..HEAD and uncommitted changes`;
  return { ...OUTSIDE_RUN, title: "this session's change", root: repo.root, range, diff: joinFiles(files) };
}
