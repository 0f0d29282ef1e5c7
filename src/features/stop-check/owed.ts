import { commandFor, isCheckKey } from '../../core/checks/required';
import { projectTest } from '../../core/checks/test-command';
import { activeRun, type Facts } from '../../core/run/facts';
import { entriesOf } from '../../core/run/fold';
import { differing, type OwnChange } from '../changes/own-changes';
import { sensitiveAmong } from './tier';

/** Each older record would cost a git call to compare, and could hardly be of the present code. */
const RECENT = 5;

/** The project's test command, if no check has passed on the change as it stands. */
export function checkOwed(change: OwnChange, facts: Facts): { command: string; failed: boolean } | undefined {
  const { repo, paths } = change;
  const run = activeRun(facts);
  const test = run?.root === repo.root ? run.start.test : projectTest(facts, repo.root);
  if (!test || paths.length === 0) return undefined;
  const isCheck = ({ keys }: { keys: readonly string[] }) => keys.some((key) => isCheckKey(key, run, test.check.key));
  const ofSession = facts
    .sessionLog('checked')
    .filter((check) => check.root === repo.root && isCheck(check))
    .slice(-RECENT)
    .filter(({ mark }) => differing(paths, mark, change, facts).length === 0);
  // Where the shell has no session id, `pawl verify` records in the run alone.
  const ofRun = run ? entriesOf(run, 'check').filter((check) => check.tree === facts.snapshot(repo).tree) : [];
  const results = [...ofSession, ...ofRun].toSorted((a, b) => a.at.localeCompare(b.at));
  const whole = results.findLast(({ keys }) => keys.includes(test.check.key));
  const passed = whole ? whole.exit === 0 : results.some((check) => check.exit === 0 && isCheck(check));
  const failed = results.some(({ exit }) => exit !== 0);
  return passed ? undefined : { command: commandFor(test.check, facts, repo.root), failed };
}

/** The sensitive paths that no reviewer has passed as they stand. An open run's own gates ask for its review. */
export function reviewOwed(change: OwnChange, facts: Facts): { paths: string[]; failed: boolean } | undefined {
  if (activeRun(facts)?.root === change.repo.root) return undefined;
  const sensitive = sensitiveAmong(change.paths, facts);
  if (sensitive.length === 0) return undefined;
  const verdicts = new Map<string, boolean>();
  const reviews = facts.sessionLog('reviewed').filter(({ root }) => root === change.repo.root);
  for (const { mark, paths, pass } of reviews.slice(-RECENT)) {
    const stale = new Set(differing(sensitive, mark, change, facts));
    for (const path of paths) if (pass !== undefined && !stale.has(path)) verdicts.set(path, pass);
  }
  const paths = sensitive.filter((path) => !verdicts.get(path));
  return paths.length > 0 ? { paths, failed: paths.some((path) => verdicts.has(path)) } : undefined;
}
