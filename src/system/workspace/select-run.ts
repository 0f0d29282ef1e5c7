import type { Repo } from '../../core/run/code';
import { isOpen, lastOf, openLanes, type Run } from '../../core/run/fold';
import { unique } from '../../lib/list';
import { orElse, UsageError } from '../../lib/problem';
import { oneLine } from '../../lib/text/excerpt';
import { didYouMean } from '../../lib/text/nearest';
import { allRunIds, hasRun, isSetAside, loadRun, openRunIds, runIdsOfSession } from '../ledger/runs';

const RECENT_RUNS = 20;

/** The newest open run, else the newest: a run that was started inside another gives way to it when it ends. */
export function runOfSession(repo: Repo, session: string): Run | undefined {
  const ids = unique(runIdsOfSession(repo, session).toReversed()).filter((id) => !isSetAside(repo, id));
  const open = new Set(ids.length > 1 ? openRunIds(repo) : []);
  const own = ids
    .filter((id, n) => n === 0 || open.has(id))
    .map((id) => loadRun(repo, id))
    .filter((run) => run.session === session);
  return own.find(isOpen) ?? own[0];
}

export function runWithId(repo: Repo, id: string): Run {
  if (hasRun(repo, id)) return loadRun(repo, id);
  const ids = allRunIds(repo);
  throw new UsageError(
    `There is no run ${id}.${didYouMean(id, ids.slice(-RECENT_RUNS))} \`pawl status\` lists the open ones.`,
  );
}

/** With no session id: the worktree's only open run, else the one that ended last. */
export function runOfWorktree(repo: Repo): Run | undefined {
  const all = openRunIds(repo).map((id) => loadRun(repo, id));
  const own = all.filter((run) => [run, ...openLanes(run)].some(({ root }) => root === repo.root));
  // From the main checkout, a run in a worktree of its own is still the only run there is.
  const here = own.length > 0 || repo.root !== repo.main ? own : all;
  const active = here.filter(isOpen);
  const nested =
    active.length > 1 &&
    active.slice(0, -1).every(({ start, session }) => start.nests && session === active.at(-1)?.session);
  const candidates = nested ? active.slice(-1) : active.length > 0 ? active : here;
  if (candidates.length > 1) {
    throw new UsageError(
      `Several runs are open here. Choose one with --run ID:\n${candidates.map(({ id, start }) => `${id}: ${oneLine(start.goal || start.source.name, 80)}`).join('\n')}`,
    );
  }
  if (candidates[0]) return candidates[0];
  let latest: Run | undefined;
  const endOf = (run: Run): string => (lastOf(run, 'ended') ?? run.start).at;
  for (const id of allRunIds(repo).slice(-RECENT_RUNS).toReversed()) {
    if (isSetAside(repo, id)) continue;
    // An older run may have ended later. If it cannot be read, that is no reason to fail.
    const run: Run | undefined = latest ? orElse(() => loadRun(repo, id), undefined) : loadRun(repo, id);
    if (!run || run.start.parent || (run.root !== repo.root && repo.root !== repo.main)) continue;
    if (!latest || endOf(run) > endOf(latest)) latest = run;
  }
  return latest;
}

/** In a lane's worktree, the lane is the run. */
export function inLane(repo: Repo, run: Run | undefined): Run | undefined {
  const lane = run && openLanes(run).find(({ root }) => root === repo.root);
  return lane ? loadRun(repo, lane.run) : run;
}
