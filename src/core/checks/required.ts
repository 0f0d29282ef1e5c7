import { shellWord } from '../../lib/text/quote';
import type { Check } from '../ledger/parts';
import type { RunEntry } from '../ledger/schema';
import type { Facts } from '../run/facts';
import { entriesOf, type Run } from '../run/fold';
import { inStep, type StepContext } from '../run/gate';
import { hasGate } from '../run/steps';
import { testScriptIn } from './test-command';

type Result = Pick<RunEntry<'check'>, 'exit' | 'tail'>;

const RUNNER =
  /^((npm|pnpm|yarn|bun|deno|make|just|task|cargo|go|dotnet|mix|swift|zig|flutter|dart|rake|composer)( run| -\S+| (--filter|-w|--workspace|workspace|-C) \S+)* (test|nextest|check)\b|(node|tsx)( -\S+)* --test\b|(npx |bunx |pnpm (exec )?|yarn |(uv|poetry|pipenv|pdm|hatch) run |bundle exec )?(\S*\/)?(python[\d.]* -m )?(vitest|jest|mocha|ava|playwright test|pytest|unittest|tox|nox|rspec|phpunit|ctest|bats)\b|(\S*\/)?(mvnw?|gradlew?)\b.* (test|verify|check)\b)/;

/** Whether a check's key is that of a known test runner. */
export const looksLikeTests = (key: string): boolean =>
  RUNNER.test(key.replace(/^cd .*? && /, '').replace(/^(\w+=\S* )+/, ''));

/** Exit 126 and 127 mean that the check never ran, and 124 or more a timeout or a signal. */
export const failedProperly = ({ exit }: Pick<Result, 'exit'>): boolean => exit > 0 && (exit < 124 || exit > 192);

export function meets(expect: Check['expect'], result: Result): boolean {
  if (expect === 'pass') return result.exit === 0;
  return expect === 'fail' ? failedProperly(result) : result.exit <= 1 && result.tail.trim() === '';
}

export const asCheck = (key: string, plain = false): Check => ({ command: key, key, expect: 'pass', plain });

/** The project's test command as it was when the run began. If its script has been swapped since, that script itself. */
function projectCheck({ run, facts }: StepContext, check: Check): Check {
  const { test } = run.start;
  if (test?.script === undefined || check.key !== test.check.key) return check;
  const script = testScriptIn(facts.read('package.json')) ?? '';
  // A further command may follow it. A further argument could narrow it to the tests that pass.
  const extended = script.startsWith(test.script) && /^(\s*&&[^|;#&]+)*$/.test(script.slice(test.script.length));
  return extended ? check : { ...asCheck(test.script), key: facts.checkLine(test.script, run.root, run.root).key };
}

const namedChecks = ({ run, step }: StepContext): readonly Check[] =>
  step.checks?.length ? step.checks : run.start.test ? [run.start.test.check] : [];

/** The checks that were seen to fail: within a plan's task, or anywhere in a playbook. */
export function reds(context: StepContext): RunEntry<'check'>[] {
  const { run, step } = context;
  const meantToFail = new Set(step.checks?.filter(({ expect }) => expect !== 'pass').map(({ key }) => key));
  const seen = run.start.source.kind === 'playbook' ? entriesOf(run, 'check') : inStep(context, 'check');
  return seen.filter((check) => failedProperly(check) && !meantToFail.has(check.keys[0] ?? ''));
}

function resultsNow({ run, facts }: StepContext): RunEntry<'check'>[] {
  const { tree } = facts.snapshot();
  return entriesOf(run, 'check').filter((check) => check.tree === tree);
}

/** The latest result of a check on the current tree. */
export const resultNow = (context: StepContext, key: string): RunEntry<'check'> | undefined =>
  resultsNow(context).findLast(({ keys }) => keys.includes(key));

/** What must pass: the named checks and, where the red came from some other command, that command too. */
export function requiredChecks(context: StepContext): Check[] {
  const { run, step } = context;
  const named = namedChecks(context).map((check) => projectCheck(context, check));
  const hadRed = (run.start.source.kind === 'playbook' ? run.steps : [step]).some((each) => hasGate(each, 'red'));
  const failed = hadRed ? reds(context).map(({ keys }) => keys[0] ?? '') : [];
  if (failed.some((key) => named.some((check) => check.key === key))) return named;
  const onThisTree = failed.length > 0 ? resultsNow(context) : [];
  const exits = new Map(onThisTree.flatMap(({ keys, exit }) => keys.map((key) => [key, exit] as const)));
  const turned = failed.find((key) => exits.get(key) === 0) ?? failed.at(-1);
  if (turned === undefined) return named;
  const command = reds(context).findLast(({ keys }) => keys[0] === turned)?.typed ?? turned;
  return [...named, { ...asCheck(turned, looksLikeTests(turned)), command }];
}

/** A contract's finish condition is a named check too. */
const someTaskCheck = (run: Run | undefined, test: (key: string) => boolean): boolean =>
  run !== undefined &&
  (run.steps.some(({ checks, reds }) => checks?.some(({ key }) => test(key)) || reds?.some(test)) ||
    entriesOf(run, 'contract').some(({ until }) => until.some(({ key }) => test(key))));

/** Whether this is the project's test command, or one that a task names. */
export const isNamedCheck = (key: string, run: Run | undefined, projectKey: string | undefined): boolean =>
  key === projectKey || someTaskCheck(run, (named) => named === key);

/** Whether one simple command is a check: a named one, a part of one, or a test runner. */
export const isCheckKey = (key: string, run: Run | undefined, projectKey: string | undefined): boolean =>
  looksLikeTests(key) ||
  isNamedCheck(key, run, projectKey) ||
  someTaskCheck(run, (named) => named.split(' && ').includes(key));

/** The line to type, from wherever the agent is. */
export function commandFor(check: Check, facts: Facts, root: string, cwd = facts.cwd): string {
  const line =
    check.plain && facts.host.can.showExitCodes ? check.command : `pawl verify -- ${shellWord(check.command)}`;
  return cwd === root ? line : `cd ${shellWord(root)} && ${line}`;
}
