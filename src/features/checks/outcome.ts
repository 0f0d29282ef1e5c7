import { type Finding, NOT_SET_UP, outputTail, unlessEmpty } from '../../core/checks/check-record';
import { type CheckResult, failedProperly, isPass, isSameTest, ownKey } from '../../core/checks/results';
import { without } from '../../lib/list';
import { readOutput } from './runners/read-output';

export const MOST_NAMES = 200;

const NOTHING_TO_RUN = /no tests? (ran|files|found|were found|to run)|^Could not find '/im;

function outcomeOf({ exit, tests, tail }: Pick<Finding, 'exit' | 'tests' | 'tail'>): Finding['outcome'] {
  if (exit === 126 || exit === 127) return 'not-installed';
  if (exit !== 0 && !failedProperly({ exit })) return 'unfinished';
  if (tests?.failed) return 'failed';
  if (tests?.passed) return exit === 0 ? 'passed' : 'failed';
  if (exit === 0) return tests ? 'no-tests' : 'passed';
  return NOTHING_TO_RUN.test(tail) ? 'no-tests' : 'failed';
}

/** What a command's exit code and printed output show. */
export function findingOf(exit: number, output: string, mayHoldTests: boolean) {
  const read = mayHoldTests ? readOutput(output) : undefined;
  const shown = { exit, tail: outputTail(output), tests: read?.counts };
  const outcome = read?.outcome === 'failed' && exit === 0 ? 'failed' : outcomeOf(shown);
  const notSetUp = outcome === 'failed' && NOT_SET_UP.test(output.slice(-200_000));
  const failures = unlessEmpty(read?.failed.slice(0, MOST_NAMES) ?? []);
  return { ...shown, outcome, failures, notSetUp: notSetUp || undefined };
}

/** Each failure that is matched by one of its own among the old ones, so that two tests of one name count twice. */
function oldAmong(failures: readonly string[], old: readonly string[]): string[] {
  const left = [...old];
  return failures.filter((name) => {
    const at = left.findIndex((each) => isSameTest(each, name));
    return at >= 0 && left.splice(at, 1);
  });
}

export function withOld(finding: Finding, old: readonly { id: string }[]): Finding {
  const all = old.length > 0 && old.length === finding.tests?.failed;
  const names = old.slice(0, MOST_NAMES).map(({ id }) => id);
  return { ...finding, old: names, outcome: all ? 'failed-before' : finding.outcome };
}

/** Applies what Pawl has already found to fail without the change, so that it need not look again. */
export function withKnownOld(finding: Finding, earlier: readonly CheckResult[]): Finding {
  const { outcome, failures = [], tests } = finding;
  const known = earlier.findLast((each) => (each.old || isPass(each)) && each.keys.includes(ownKey(finding)));
  // A runner that stops at its first failure has not run the rest.
  if (outcome !== 'failed' || !known || (tests?.passed ?? 0) < (known.tests?.passed ?? 0)) return finding;
  const old = oldAmong(failures, known.old ?? []).map((id) => ({ id }));
  const judged = withOld(finding, old);
  return judged.outcome === 'failed-before' ? judged : finding;
}

const COMPLAINT = /error|fail|warn|panic|assert|expected|not ok/i;
const NAMES_A_FILE = /[\w-]\.[a-z]{1,4}\b/;

/** What a program complains of, without the numbers that differ from one run to the next. */
function complaints(output: string, kind: Finding['kind']): string[] {
  const lines = output.split('\n').map((line) =>
    line
      .replace(kind === 'quick' ? /\d+(\.\d+)? ?[mµn]?s\b|\d+|s\b/g : /[:(]\d+([:,]\d+)?|\d+(\.\d+)? ?[mµn]?s\b/g, '')
      .replace(/\s+/g, ' ')
      .trim(),
  );
  const telling = lines.filter(
    (line) => !/^(npm |at |> )/.test(line) && (COMPLAINT.test(line) || (kind === 'quick' && NAMES_A_FILE.test(line))),
  );
  return telling.length > 0 ? telling : lines.filter(Boolean);
}

/** Where no tests are named, a failure is old if it has no complaint that the earlier code does not have. */
export const nothingNewIn = (now: string, before: string, kind: Finding['kind']): boolean =>
  without(complaints(now, kind), complaints(before, kind)).length === 0;
