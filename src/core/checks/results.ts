import { count, fewOf, oneLine } from '../../lib/text/excerpt';
import type { RunEntry, RunRecord, SessionEntry } from '../ledger/schema';
import type { Mark, Repo } from '../run/code';
import { activeRun, type Facts } from '../run/facts';
import { entriesOf, lastOf, type Run } from '../run/fold';
import type { CheckResult } from './records';

export type { CheckResult };

/** The one command that Pawl asks for. */
export const CHECK_COMMAND = 'pawl check';

/** Exit 126 and 127 mean that the check never ran, and 124 or more a timeout or a signal. */
export const failedProperly = ({ exit }: Pick<CheckResult, 'exit'>): boolean => exit > 0 && (exit < 124 || exit > 192);

/** Nothing fails that passed before. */
export const isPass = ({ outcome }: Pick<CheckResult, 'outcome'>): boolean =>
  outcome === 'passed' || outcome === 'failed-before';

/** A runner's printed output may leave out the file that its report names, or join the parts otherwise. */
export function isSameTest(a: string, b: string): boolean {
  const [one, other] = [a, b].map((name) => `/${name.replace(/ > |::/g, '/')}`) as [string, string];
  return one.endsWith(other) || other.endsWith(one);
}

/** The key of a run of just those of a check's tests that the work touched. As a shell line it is the check itself. */
export const touchedKey = (key: string): string => `${key} # touched tests`;

/** The key of the check that was run, as against those that it also stands for. */
export const ownKey = ({ keys }: Pick<CheckResult, 'keys'>): string => keys[0] ?? '';

/** What to say was run. The check's own command would claim its whole suite for a run of the touched tests. */
export const commandRun = (result: Pick<CheckResult, 'command' | 'keys'>): string =>
  ownKey(result).endsWith(touchedKey('')) ? CHECK_COMMAND : result.command;

export const resultsOf = (run: Run): readonly RunEntry<'check'>[] => entriesOf(run, 'check');

export const resultsOn = (run: Run, tree: string): RunEntry<'check'>[] =>
  resultsOf(run).filter((result) => result.tree === tree);

/** Whether the agent has noted anything, in any step, since this record. */
export const notedSince = (run: Run, { seq }: { seq: number }): boolean => (lastOf(run, 'noted')?.seq ?? -1) > seq;

/** The open run, if this is its checkout. */
export function runIn(repo: Repo, facts: Facts): Run | undefined {
  const run = activeRun(facts);
  return run?.root === repo.root ? run : undefined;
}

/** The results in a checkout that this session saw or that Pawl kept, with a run or without. Oldest first. */
export const resultsIn = (facts: Facts, repo: Repo): SessionEntry<'check'>[] =>
  [...facts.sessionLog('check'), ...facts.probe.keptResults(repo)]
    .filter(({ root }) => root === repo.root)
    .sort((a, b) => a.at.localeCompare(b.at));

/** What a new result in a checkout is held against: its run's results, or with no run the session's. */
export function resultsSoFar(facts: Facts, repo: Repo): readonly CheckResult[] {
  const run = runIn(repo, facts);
  return run ? resultsOf(run) : resultsIn(facts, repo);
}

/** Those that no later result stands for. */
export function standing<Result extends CheckResult>(results: readonly Result[]): Result[] {
  const later = new Set<string>();
  const kept = results.toReversed().filter(({ keys }) => {
    const replaced = later.has(keys[0] ?? '');
    for (const key of keys) later.add(key);
    return !replaced;
  });
  return kept.reverse();
}

/** The results on the last code that was checked, which costs no look at the tree. */
export const lastResults = (run: Run): RunEntry<'check'>[] => resultsOn(run, resultsOf(run).at(-1)?.tree ?? '');

/**
 * A check's result on the code as it stands: the run's own, or else a pass from any run or session that needs no
 * repeating. Failures stay old for a change from the same `base`, and where nothing has changed since `base`.
 */
export function currentResult(
  { facts, repo, run, base }: { facts: Facts; repo: Repo; run: Run | undefined; base: Mark | undefined },
  { key, touchedOnly }: { key: string; touchedOnly?: boolean },
): RunEntry<'check'> | SessionEntry<'check'> | undefined {
  const { tree } = facts.snapshot(repo);
  const isIt = ({ keys }: CheckResult): boolean =>
    keys.includes(key) || (!!touchedOnly && keys.includes(touchedKey(key)));
  const own = run && resultsOn(run, tree).findLast(isIt);
  if (own) return own;
  const last = resultsIn(facts, repo).findLast((result) => result.tree === tree && result.keys.includes(key));
  if (!last || !isPass(last) || last.rewrote || last.narrowedBy) return undefined;
  return last.outcome === 'passed' || (base && [tree, last.oldAt].includes(base.tree)) ? last : undefined;
}

/** A result from outside the run, or from another step, as a record of this step. */
export function inRun(result: CheckResult, step: string): RunRecord {
  const { root, mark, seq, at, v, ...kept } = result as CheckResult & Record<string, unknown>;
  return { ...kept, type: 'check', step };
}

export const newFailures = ({ failures = [], old = [] }: CheckResult): string[] =>
  failures.filter((name) => !old.includes(name));

/** What a result came to, in words that follow the check's name. */
export function outcomeText(result: CheckResult): string {
  const { outcome, tests, exit, old = [] } = result;
  const skipped = tests?.skipped ? `, ${tests.skipped} skipped` : '';
  const before = old.length > 0 ? ` Failed before the change too: ${fewOf(old)}.` : '';
  const failed = newFailures(result);
  return {
    passed: `passed${tests ? ` (${count(tests.passed, 'test')}${skipped})` : ''}.`,
    'failed-before': tests?.failed
      ? `has no new failures (${tests.passed} passed).${before}`
      : 'fails just as it did before the change.',
    failed: failed.length > 0 ? `failed: ${fewOf(failed)}.${before}` : `failed (exit ${exit}).`,
    'no-tests': `ran no test${skipped}.`,
    'not-installed': `could not run. ${oneLine(result.tail.split('\n').at(-1) ?? '', 200)}`,
    unfinished: `did not finish. ${oneLine(result.tail.split('\n').at(-1) ?? '', 200)}`,
  }[outcome];
}

/** A long command is known by its check's name. */
export function resultText(result: CheckResult): string {
  const { name, command } = result;
  const what = command.length > 80 && name !== command ? `The check ${name}` : `\`${oneLine(command, 200)}\``;
  return `${what} ${outcomeText(result)}`;
}

/** Whether this very event recorded a check, and so has paid for a look at the tree already. */
export const justChecked = (run: Run, { now }: Facts): boolean => Date.parse(resultsOf(run).at(-1)?.at ?? '') >= now;
