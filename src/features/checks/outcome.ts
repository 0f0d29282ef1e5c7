import { type Finding, NOT_SET_UP, outputTail } from '../../core/checks/check-record';
import { type CheckResult, failedProperly, isPass, isSameTest } from '../../core/checks/results';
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
  const shown = { exit, tail: outputTail(output), ...(read && { tests: { ...read.counts } }) };
  const outcome = read?.outcome === 'failed' && exit === 0 ? 'failed' : outcomeOf(shown);
  const notSetUp = outcome === 'failed' && NOT_SET_UP.test(output.slice(-200_000));
  return {
    ...shown,
    outcome,
    ...(notSetUp && { notSetUp }),
    ...(read?.failed.length && { failures: read.failed.slice(0, MOST_NAMES) }),
  };
}

/** Each failure that is matched by one of its own among the old ones, so that two tests of one name count twice. */
function oldAmong(failures: readonly string[], old: readonly string[]): string[] {
  const left = [...old];
  return failures.filter((name) => {
    const at = left.findIndex((each) => isSameTest(each, name));
    return at >= 0 && left.splice(at, 1);
  });
}

export function withOld(finding: Finding, old: readonly string[]): Finding {
  const all = old.length > 0 && old.length === finding.tests?.failed;
  return { ...finding, old: old.slice(0, MOST_NAMES), outcome: all ? 'failed-before' : finding.outcome };
}

/** Applies what Pawl has already found to fail without the change, so that it need not look again. */
export function withKnownOld(finding: Finding, earlier: readonly CheckResult[]): Finding {
  const { outcome, failures = [], tests } = finding;
  const known = earlier.findLast((each) => (each.old || isPass(each)) && each.keys.includes(finding.keys[0] ?? ''));
  // A runner that stops at its first failure has not run the rest.
  if (outcome !== 'failed' || !known || (tests?.passed ?? 0) < (known.tests?.passed ?? 0)) return finding;
  const judged = withOld(finding, oldAmong(failures, known.old ?? []));
  return judged.outcome === 'failed-before' ? judged : finding;
}

const COMPLAINT = /error|fail|warn|panic|assert|expected|not ok/i;
const NAMES_A_FILE = /[\w-]\.[a-z]{1,4}\b/;

/** What a program complains of, without the numbers and folders that differ from one run to the next. */
function complaints(output: string, root: string, kind: Finding['kind']): string[] {
  const lines = output.split('\n').map((line) =>
    line
      .replaceAll(root, '')
      .replace(kind === 'quick' ? /\d+(\.\d+)? ?[mµn]?s\b|\d+|s\b/g : /[:(]\d+([:,]\d+)?|\d+(\.\d+)? ?[mµn]?s\b/g, '')
      .replace(/\s+/g, ' ')
      .trim(),
  );
  const telling = lines.filter(
    (line) => !/^(npm |at |> )/.test(line) && (COMPLAINT.test(line) || (kind === 'quick' && NAMES_A_FILE.test(line))),
  );
  return telling.length > 0 ? telling : lines.filter(Boolean);
}

interface Printed {
  readonly output: string;
  readonly root: string;
}

/** Where no tests are named, a failure is old if it has no complaint that the earlier code does not have. */
export function nothingNewIn(now: Printed, before: Printed, kind: Finding['kind']): boolean {
  const left = new Map<string, number>();
  for (const line of complaints(before.output, before.root, kind)) left.set(line, (left.get(line) ?? 0) + 1);
  return complaints(now.output, now.root, kind).every((line) => {
    const times = left.get(line) ?? 0;
    left.set(line, times - 1);
    return times > 0;
  });
}
