import { markOf } from '../../core/checks/check-record';
import { reaction } from '../../core/events/reaction';
import { activeRun, type Facts } from '../../core/run/facts';
import { entriesOf, type Run } from '../../core/run/fold';

export const markAtRest = reaction('later', ['stop'], ({ agent, background }, facts) => {
  const repo = !agent && !background && facts.session && activeRun(facts) ? facts.workRepo() : undefined;
  return repo && { session: [{ type: 'rested', root: repo.root, mark: markOf(facts.snapshot(repo)) }] };
});

/** What changed between the agent's stop and the next prompt is the user's own work. */
export const noteUsersEdits = reaction('record', ['prompt'], ({ human }, facts) => {
  const { sessionLog } = facts;
  const [run, rested] = [human ? activeRun(facts) : undefined, sessionLog('rested').at(-1)];
  if (!run || rested?.root !== run.root || rested.at < run.start.at || !facts.workRepo()) return undefined;
  const lastWork = [sessionLog('edited').at(-1), sessionLog('ran').at(-1), sessionLog('prompted').at(-2)];
  const saved = lastWork.some((entry) => entry && entry.seq > rested.seq) ? [] : facts.changedSince(rested.mark);
  if (saved.length === 0) return undefined;
  const earlier = new Set(entriesOf(run, 'user-saved').flatMap(({ files }) => Object.keys(files)));
  const edited = new Set(sessionLog('edited').map(({ path }) => path));
  const runs = new Set(facts.probe.change(run.start.base, rested.mark).files.map(({ path }) => path));
  const isUsers = (path: string): boolean => !runs.has(path) || (earlier.has(path) && !edited.has(path));
  const files = Object.entries(facts.snapshot().dirty).filter(([path]) => saved.includes(path) && isUsers(path));
  return files.length > 0 ? { run: [{ type: 'user-saved', files: Object.fromEntries(files) }] } : undefined;
});

/** The run's own work that is not committed yet, in whichever repository holds it. */
export function uncommittedWork(run: Run, facts: Facts): string[] {
  const { dirty, inside } = facts.snapshot();
  const before = new Map(Object.entries(run.start.base.dirty));
  const saved = new Map(entriesOf(run, 'user-saved').flatMap(({ files }) => Object.entries(files)));
  return Object.entries(dirty).flatMap(([path, id]) => {
    if (before.get(path) === id || saved.get(path) === id) return [];
    if (!Object.hasOwn(inside, path)) return [path];
    return (inside[path] ?? []).filter((each) => facts.changedSince(run.start.base).includes(each));
  });
}
