import type { Repo } from '../../../core/run/code';
import { entriesOf, type Run } from '../../../core/run/fold';
import { messageOf } from '../../../lib/problem';
import { fewOf } from '../../../lib/text/excerpt';
import { pathWithin } from '../../../lib/text/paths';
import { isAncestor } from '../../../system/git/changes';
import { tryGit } from '../../../system/git/git';
import { findRepo, trunkNames, unfinishedOperation } from '../../../system/git/repo';
import { listWorktrees, originOf, type Worktree } from '../../../system/git/worktrees';
import { loadRun, openRunIds } from '../../../system/ledger/runs';
import type { Link } from '../../pull-requests/io/pull';
import { heldByGit, unsavedIn } from './contents';
import { lastUsed, processFolders } from './usage';

export interface Surveyed extends Worktree {
  readonly idleMinutes: number | undefined;
  readonly merged: boolean;
  readonly pr: Link | undefined;
  /** Why it stays. With no reason, it may go. */
  readonly reasons: readonly string[];
}

const NEW_MINUTES = 24 * 60;

function isMerged(repo: Repo, { head, branch }: Worktree, trunks: readonly string[], pr: Link | undefined): boolean {
  if (trunks.some((trunk) => isAncestor(repo, head, trunk))) return true;
  // Without a branch, nothing would hold on to the commits that a squash replaced.
  if (!branch) return false;
  const ask = (...args: string[]): string => tryGit(repo.main, args).out.trim();
  const addsNothing = (trunk: string): boolean =>
    ask('merge-tree', '--write-tree', trunk, head) === ask('rev-parse', `${trunk}^{tree}`);
  return (pr?.state === 'MERGED' && pr.headRefOid === head) || trunks.some(addsNothing);
}

const hasOpenUnit = (run: Run, branch: string | undefined): boolean =>
  entriesOf(run, 'unit').some(
    (unit) => unit.branch === branch && !entriesOf(run, 'unit-closed').some(({ name }) => name === unit.name),
  );

function contentReasons(checkout: Repo): string[] {
  const operation = unfinishedOperation(checkout);
  try {
    const { edited, untracked, ignored } = unsavedIn(checkout);
    const kinds = {
      'uncommitted edits': edited,
      'untracked files': untracked,
      'ignored files found nowhere else': ignored,
    };
    return [
      ...(operation ? [`a ${operation} is in progress`] : []),
      ...Object.entries(kinds).flatMap(([kind, paths]) => (paths.length > 0 ? [`${kind}: ${fewOf(paths, 5)}`] : [])),
    ];
  } catch (error) {
    return [`it cannot be read: ${messageOf(error)}`];
  }
}

/** Returns a judge of one worktree, so that each can be looked at in the moment before it is removed. */
export function surveyor(repo: Repo, pulls: readonly Link[]): (worktree: Worktree) => Surveyed {
  const names = trunkNames(repo);
  const refsOf = (name: string): string[] =>
    [`refs/heads/${name}`, `refs/remotes/origin/${name}`].filter(
      (ref) => tryGit(repo.main, ['show-ref', '--verify', '-q', ref]).ok,
    );
  const all = listWorktrees(repo);
  const trunks = [...names, all[0]?.branch ?? ''].map(refsOf).find((refs) => refs.length > 0) ?? [];
  const runs = openRunIds(repo).map((id) => loadRun(repo, id));
  const folders = processFolders();
  return (worktree) => {
    const { root, branch, locked, prunable } = worktree;
    const found = prunable ? undefined : findRepo(root);
    const checkout = found?.root === root ? found : undefined;
    const own = pulls.filter(
      ({ headRefName, headRefOid, isCrossRepository }) =>
        headRefName === branch && (!isCrossRepository || headRefOid === worktree.head),
    );
    const pr = own.find(({ state }) => state === 'OPEN') ?? own[0];
    const base = checkout && originOf(checkout)?.base;
    const merged = isMerged(repo, worktree, [...trunks, ...(base ? refsOf(base) : [])], pr);
    const idleMinutes = checkout && Math.max(0, Date.now() - lastUsed(checkout)) / 60_000;
    const run = runs.find((each) => each.root === root || hasOpenUnit(each, branch));
    const holds = (path: string): boolean => pathWithin(root, path) !== undefined;
    const unbegun = (): boolean =>
      /^branch: Created[^\n]*\n$/.test(
        tryGit(repo.main, ['log', '-g', '-2', '--format=%gs', `refs/heads/${branch}`, '--']).out,
      );
    const reasons = [
      root === repo.root ? 'you are in it' : folders.some(holds) && 'a running program is in it',
      !checkout && locked && 'locked',
      run && `run ${run.id} is ${run.phase} there`,
      trunks.includes(`refs/heads/${branch}`) && 'it holds the main branch',
      !merged && 'not merged',
      pr?.state === 'OPEN' && `#${pr.number} is open`,
      merged && (idleMinutes ?? NEW_MINUTES) < NEW_MINUTES && unbegun() && 'new, with no commit yet',
      checkout && heldByGit(checkout),
      ...(checkout ? contentReasons(checkout) : [!prunable && 'its folder cannot be read']),
    ];
    return { ...worktree, idleMinutes, merged, pr, reasons: reasons.flatMap((reason) => reason || []) };
  };
}
