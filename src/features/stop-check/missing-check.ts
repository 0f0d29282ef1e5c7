import {
  CHECK_COMMAND,
  type CheckResult,
  isPass,
  newFailures,
  resultsIn,
  resultText,
  standing,
  touchedKey,
} from '../../core/checks/results';
import type { Facts } from '../../core/run/facts';
import { fewOf } from '../../lib/text/excerpt';
import { shellWord } from '../../lib/text/quote';
import { differing, type OwnChange } from '../changes/own-changes';
import { listChecks } from '../checks/to-run';

/** Evidence that a change lacks. */
export interface Missing {
  /** For the model: what is missing, and the next command. Absent where it has nothing left to do. */
  readonly hold?: string | undefined;
  /** For the user, when the agent stops all the same. */
  readonly notice: string;
}

/** Each older mark would cost a git call to compare, and could hardly be of the present code. */
const RECENT_TREES = 3;

/** The results that still speak for a change, though documents or the user's own files may have changed since. */
export function resultsFor(change: OwnChange, facts: Facts): CheckResult[] {
  const all = resultsIn(facts, change.repo);
  const marks = [...new Map(all.toReversed().map(({ tree, mark }) => [tree, mark])).values()].slice(0, RECENT_TREES);
  const current = marks.filter((mark) => differing(change.paths, mark, change, facts).length === 0);
  return standing(all.filter(({ tree }) => current.some((mark) => mark.tree === tree)));
}

/** A name of one plain word, such as `works`, may be in a reply by chance. */
function namesEveryFailure(reply: string, result: CheckResult): boolean {
  const names = newFailures(result).map((id) => id.split('::').at(-1) ?? id);
  const allListed = names.length > 0 && result.failures?.length === result.tests?.failed;
  return allListed && names.every((name) => /[_ ]|.\p{Lu}/u.test(name) && reply.includes(name));
}

/** Any of the project's tests will do for a change with no run, as long as some ran and nothing fails. */
export function missingCheck(change: OwnChange, facts: Facts, reply: string): Missing | undefined {
  const { repo, paths } = change;
  if (paths.length === 0) return undefined;
  const tests = listChecks(facts, repo, facts.cwd, paths).filter(({ kind }) => kind === 'test');
  const [results, files] = [resultsFor(change, facts), fewOf(paths)];
  const command = `\`${facts.repo?.root === repo.root ? '' : `cd ${shellWord(repo.root)} && `}${CHECK_COMMAND}\``;
  const failed = results.findLast(({ outcome, kind }) => outcome === 'failed' && (kind === 'test' || kind === 'quick'));
  if (failed) {
    const ways = failed.byPawl
      ? `Fix it and run ${command}`
      : `${command} tells whether it did before your change. Fix it`;
    const hold = `On your change to ${files}, ${resultText(failed)} ${ways}, or tell the user that it fails.`;
    const notice = `on the change to ${files}, ${resultText(failed).slice(0, -1)}`;
    return { notice, hold: namesEveryFailure(reply, failed) ? undefined : hold };
  }
  // Part of a suite will do, but not the suite of another part of the project.
  const isPart = ({ name, command, tests, narrowedBy }: CheckResult): boolean =>
    name === command && !narrowedBy && Boolean(tests?.passed);
  const isOfTests = ({ keys }: CheckResult): boolean =>
    tests.some(({ key }) => keys.includes(key) || keys.includes(touchedKey(key)));
  if (tests.length === 0 || results.some((result) => isPass(result) && (isPart(result) || isOfTests(result)))) {
    const odd = results.findLast(({ outcome, flaky }) => outcome === 'failed-before' || flaky);
    if (odd?.flaky) return { notice: `${fewOf(odd.flaky)} failed and then passed on the same code` };
    return odd && { notice: resultText(odd).slice(0, -1) };
  }
  const whole = tests.map(({ key }) => results.findLast(({ keys }) => keys.includes(key)));
  // The agent did run the project's tests. Asking again would not make one run.
  const vain = whole.every(Boolean) && whole[0];
  if (vain && (vain.outcome === 'no-tests' || vain.byPawl))
    return { notice: `the change to ${files} is not tested: ${resultText(vain).slice(0, -1)}` };
  return {
    hold: `No passing check on this code. Run ${command}, since you changed ${files}.`,
    notice: `no check has passed on the change to ${files}`,
  };
}
