import { unique } from '../../lib/list';
import { shellWord } from '../../lib/text/quote';
import type { Check, RunEntry, Step } from '../ledger/schema';
import type { Facts } from '../run/facts';
import { entriesOf, hasGate } from '../run/fold';
import { CLOSING_KEY, inStep, type StepContext } from '../run/gate';
import { chosenChecks, type NamedCheck, projectChecks } from './project-checks';
import {
  type CheckResult,
  currentResult,
  failedProperly,
  isPass,
  ownKey,
  resultsOf,
  resultsOn,
  resultText,
  standing,
  touchedKey,
} from './results';

/** A check that has to hold. Its `command` runs from the top of the checkout. */
export interface Required extends Check {
  /** Why: it is the project's, a task or a contract names it, it showed the red, or it was seen to fail on this code. */
  readonly reason: 'project' | 'task' | 'goal' | 'red' | 'failed';
  readonly named?: NamedCheck;
  /** The tests that the work touched are enough. */
  readonly touchedOnly?: boolean;
}

export function meets(expect: Check['expect'], result: CheckResult): boolean {
  if (expect === 'pass') return isPass(result);
  return expect === 'fail' ? failedProperly(result) : result.exit <= 1 && result.tail.trim() === '';
}

export const asRequired = (named: NamedCheck, touchedOnly = false): Required => ({
  command: named.key,
  key: named.key,
  expect: 'pass',
  plain: named.jobs.length > 0,
  reason: 'project',
  named,
  touchedOnly: touchedOnly && named.kind === 'test',
});

/** A command that is no named check, and has to pass. */
export const mustPass = ({ command, key }: Pick<Check, 'command' | 'key'>, reason: Required['reason']): Required => ({
  command,
  key,
  expect: 'pass',
  plain: false,
  reason,
});

export const repeatOf = (result: CheckResult, reason: Required['reason']): Required =>
  mustPass({ command: result.command, key: ownKey(result) }, reason);

/** A linter that is not on this machine says nothing of the code. */
export const isLeftOut = ({ named }: Required, { outcome }: CheckResult): boolean =>
  named?.kind === 'quick' && outcome === 'not-installed';

/** More work follows this step, so the whole suite can wait. */
function isInner({ run, step }: StepContext): boolean {
  if (step.tasks || (hasGate(step, 'red') && !hasGate(step, 'green'))) return true;
  const later = run.steps.slice(run.steps.findIndex(({ key }) => key === step.key) + 1);
  const checked = (each: typeof step): boolean => hasGate(each, 'green') || hasGate(each, 'phase');
  // Before a review, only a `pawl check` that goes straight on to it would run the rest at no further turn.
  const goesOn = !hasGate(step, 'note') && later[0] !== undefined && checked(later[0]);
  const isWork = (each: typeof step): boolean => goesOn || !!each.tasks || !hasGate(each, 'review');
  return checked(step) && later.some((each) => each.key !== CLOSING_KEY && checked(each) && isWork(each));
}

const meantToFail = ({ run }: StepContext, { keys: [key] }: CheckResult): boolean =>
  run.steps.some(({ checks }) => checks?.some((check) => check.key === key && check.expect !== 'pass'));

/** The tests that were seen to fail: within a plan's task, or anywhere in a playbook. */
export function reds(context: StepContext): RunEntry<'check'>[] {
  const { run, step } = context;
  const seen = run.start.source.kind === 'playbook' ? resultsOf(run) : inStep(context, 'check');
  const wantedRed = (key: string): boolean => run.steps.some((each) => each.key === key && hasGate(each, 'red'));
  const planned = (key = ''): boolean =>
    [...(step.checks ?? []).map((check) => check.key), ...(step.reds ?? [])].includes(key);
  return seen.filter(
    (result) =>
      (result.outcome === 'failed' || (result.outcome === 'failed-before' && wantedRed(result.step))) &&
      (result.kind === 'test' || result.kind === 'other' || planned(result.keys[0])) &&
      !meantToFail(context, result),
  );
}

/** The run's latest result of a check on the current tree. */
export const resultNow = ({ run, facts }: StepContext, key: string): RunEntry<'check'> | undefined =>
  resultsOn(run, facts.snapshot().tree).findLast(({ keys }) => keys.includes(key));

/** The result by which a required check is judged: the run's own, or else a pass of the same code from before. */
export function resultFor({ run, facts }: StepContext, check: Required): (CheckResult & { seq: number }) | undefined {
  const repo = facts.workRepo();
  return repo && currentResult({ facts, repo, run, base: run.start.base }, check);
}

/** The step whose red this one has to turn: the same task, or any step of a playbook. */
export const redStepOf = ({ run, step }: StepContext): Step | undefined =>
  (run.start.source.kind === 'playbook' ? run.steps : [step]).find((each) => hasGate(each, 'red'));

/** Whether a result is of one of these checks, or of a project's check that has since been corrected. */
function isOf({ run, step }: StepContext, checks: readonly { key: string }[]): (result: CheckResult) => boolean {
  const everChosen = step.checks?.length ? [] : entriesOf(run, 'checks-chosen').flatMap((chosen) => chosen.checks);
  const known = new Set([...checks, ...everChosen].flatMap(({ key }) => [key, touchedKey(key)]));
  return ({ keys }) => keys.some((key) => known.has(key));
}

/** Where the red came from a command that is not required anyway, that command has to pass too. */
function redToTurn(context: StepContext, required: readonly Required[]): Required[] {
  const failed = redStepOf(context) ? reds(context) : [];
  if (failed.some(isOf(context, required))) return [];
  const passing = unique(failed.map(ownKey)).find((key) => resultNow(context, key)?.outcome === 'passed');
  const turned = failed.find((red) => ownKey(red) === passing) ?? failed.at(-1);
  return turned ? [repeatOf(turned, 'red')] : [];
}

/** Whatever else fails on this code, whoever ran it. */
function otherFailures(context: StepContext, required: readonly Required[]): Required[] {
  const { run, facts } = context;
  const isSettled = isOf(context, [...required, ...chosenChecks(run)]);
  return standing(resultsOn(run, facts.snapshot().tree))
    .filter((result) => result.outcome === 'failed' && result.kind !== 'search' && !meantToFail(context, result))
    .filter((result) => !isSettled(result))
    .map((result) => repeatOf(result, 'failed'));
}

/** What must hold in this step, tests first. A task's own checks take the place of the project's tests. */
export function requiredChecks(context: StepContext): Required[] {
  const { run, step, facts } = context;
  const inner = isInner(context);
  const own = (step.checks ?? []).map((check): Required => ({ ...check, reason: 'task' }));
  const project = projectChecks(run, facts)
    .filter(
      ({ kind, key }) => (kind === 'quick' || own.length === 0 || !inner) && !own.some((check) => check.key === key),
    )
    .sort((a, b) => Number(a.kind === 'quick') - Number(b.kind === 'quick'));
  const named = [...own, ...project.map((check) => asRequired(check, inner))];
  const required = [...named, ...redToTurn(context, named)];
  return inner ? required : [...required, ...otherFailures(context, required)];
}

/** For a reviewer: a line for each result on the code as it stands, after the failures that came before the change. */
export function checkLines(context: StepContext): string[] {
  const { tree } = context.facts.snapshot();
  const before = reds(context).filter((red) => red.tree !== tree);
  return [
    ...before.slice(-2).map((red) => `Earlier, ${resultText(red)}`),
    ...standing(resultsOn(context.run, tree))
      .slice(-8)
      .map((result) => `On this code, ${resultText(result)}`),
  ];
}

/** For an implementer: the required checks that do not hold, with the end of their output. */
export const failingNow = (context: StepContext): { command: string; output: string }[] =>
  requiredChecks(context).flatMap((check) => {
    const result = resultFor(context, check);
    return result && !meets(check.expect, result) ? [{ command: check.command, output: result.tail }] : [];
  });

/** The line that runs one check by itself, from wherever the agent is. */
export function commandFor(check: Check, facts: Facts, root: string, cwd = facts.cwd): string {
  const line =
    check.plain && facts.host.can.showExitCodes ? check.command : `pawl verify -- ${shellWord(check.command)}`;
  return cwd === root ? line : `cd ${shellWord(root)} && ${line}`;
}

const TESTS =
  /^((npm|pnpm|yarn|bun|deno|make|just|task|cargo|go|dotnet|mix|swift|zig|flutter|dart|rake|composer|hatch|meson|bazel)( run| -\S+| (--filter|-w|--workspace|workspace|-C) \S+)* (test|nextest)\b|(node|tsx)( -\S+)* --test(?![\w-])|(npx |bunx |pnpm (exec )?|yarn |(uv|poetry|pipenv|pdm|hatch) run |bundle exec )?(\S*\/)?(python[\d.]* -m )?(vitest|jest|mocha|ava|playwright test|pytest|unittest|tox|nox|rspec|phpunit|ctest|bats)( |$)|(\S*\/)?(mvnw?|gradlew?)\b.* (test|verify|check)\b)/;

/** Whether a simple command is that of a known test runner. */
export const looksLikeTests = (command: string): boolean => TESTS.test(command);
