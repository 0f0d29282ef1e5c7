import { posix } from 'node:path';
import { folderIn, type NamedCheck, projectChecks } from '../../core/checks/project-checks';
import { asRequired, mustPass, type Required, repeatOf, requiredChecks } from '../../core/checks/required';
import { resultsIn, runIn, standing } from '../../core/checks/results';
import type { Check } from '../../core/ledger/schema';
import type { Repo } from '../../core/run/code';
import { activeRun, type Facts } from '../../core/run/facts';
import { firstOpenStep, type Run } from '../../core/run/fold';
import { type StepContext, stepBase } from '../../core/run/gate';
import { unique } from '../../lib/list';
import { UsageError } from '../../lib/problem';
import { oneLine } from '../../lib/text/excerpt';
import { isTestFile } from './runners/test-files';

export const NO_CHECKS = 'Pawl found no test command here. Name one: `pawl config set testCommand "CMD"`.';

/** The checks that apply in a checkout now: its open run's, or else those for what is `changed` or not committed. */
export function listChecks(
  facts: Facts,
  repo: Repo,
  cwd = facts.cwd,
  changed?: readonly string[],
): readonly NamedCheck[] {
  const run = runIn(repo, facts);
  if (run) return projectChecks(run, facts);
  return facts.probe.findChecks(repo, folderIn(repo, cwd), changed ?? Object.keys(facts.snapshot(repo).dirty));
}

/** The command that replaces a check. */
export const setCommand = ({ name }: NamedCheck): string =>
  `\`pawl config set ${name === 'test' ? 'testCommand' : `checks.${name}`} "CMD"\``;

/** A line for each check, with where it was found. */
export const checkList = (checks: readonly NamedCheck[]): string[] => [
  ...checks.map(({ name, key, source }) => `Check ${name}: \`${oneLine(key, 160)}\`, from ${oneLine(source, 80)}.`),
  ...(checks.some(({ kind }) => kind === 'test') ? [] : [NO_CHECKS]),
];

declare module '../../core/rules' {
  interface Rules {
    /** Whether it holds evidence as good as a test that was seen to fail. */
    readonly standsForRed?: (context: StepContext) => boolean;
    /** Commands that it has made checks of a run, beside those of the project and the steps. */
    readonly checksOf?: (run: Run) => readonly Pick<Check, 'command' | 'key'>[];
    /** What it runs when `pawl check` meets a `not-measured` need. The guard is shown these. */
    readonly harnessesOf?: (run: Run) => readonly Pick<Check, 'command' | 'key'>[];
  }
}

function byName(name: string, all: readonly NamedCheck[]): Required {
  const found = all.find((check) => check.name === name);
  if (found) return asRequired(found);
  const known = unique(all.map((check) => check.name)).join(', ') || 'none';
  throw new UsageError(
    `There is no check named ${name}. This project has: ${known}. For another command: \`pawl verify -- CMD\`.`,
  );
}

/** With no run: the project's checks, and the commands of the agent's own that fail on the code as it stands. */
function withNoRun(project: readonly NamedCheck[], repo: Repo, facts: Facts): Required[] {
  const failing = standing(resultsIn(facts, repo).filter(({ tree }) => tree === facts.snapshot(repo).tree))
    .filter(({ outcome, kind }) => outcome === 'failed' && (kind === 'test' || kind === 'quick'))
    .filter(({ keys }) => !project.some(({ key }) => keys.includes(key)));
  return [...project.map((check) => asRequired(check)), ...failing.map((result) => repeatOf(result, 'failed'))];
}

function atStep(project: readonly NamedCheck[], context: StepContext, ahead: boolean): Required[] {
  const { run, facts } = context;
  const tasks = run.steps.flatMap(({ key, checks = [] }) => (run.closed.has(key) ? [] : checks));
  const later = [...project.map((check) => asRequired(check)), ...tasks.map((check) => mustPass(check, 'task'))];
  const goals = facts.registry.features.flatMap(({ checksOf, harnessesOf }) => [
    ...(checksOf?.(run) ?? []),
    ...((ahead && harnessesOf?.(run)) || []),
  ]);
  return [...requiredChecks(context), ...(ahead ? later : []), ...goals.map((check) => mustPass(check, 'goal'))];
}

/** What `pawl check NAMES` runs. `ahead` adds what it would go on to, once this step's checks pass. */
export function toRun(facts: Facts, cwd: string, names: readonly string[], ahead = false) {
  const run = activeRun(facts);
  const repo = run ? facts.workRepo() : (facts.repoAt(cwd) ?? facts.repo);
  if (!repo)
    throw new UsageError(
      `${run?.root ?? cwd} is not a git checkout, and Pawl ties its results to git trees. Run \`git init\` first.`,
    );
  const step = run && (firstOpenStep(run) ?? run.steps.at(-1));
  const context: StepContext | undefined = run && step && { run, step, facts };
  const project = listChecks(facts, repo, cwd);
  if (names.length > 0) {
    const all = [...project, ...facts.probe.findChecks(repo, folderIn(repo, cwd), [])];
    return { repo, context, checks: names.map((name) => byName(name, all)) };
  }
  const all = context ? atStep(project, context, ahead) : withNoRun(project, repo, facts);
  return { repo, context, checks: all.filter(({ key }, n) => all.findIndex((each) => each.key === key) === n) };
}

const stemOf = (path: string): string =>
  posix
    .basename(path)
    .replace(/\..*/, '')
    .replace(/^test_?|_?(tests?|spec)$/i, '')
    .toLowerCase();

/** A task answers for its own change, and any other step for the run's. */
export const changedInStep = (context: StepContext): readonly string[] =>
  context.facts.changedSince(context.step.tasks ? stepBase(context) : context.run.start.base);

/** The test files that the step changed, and those named after a file that it changed. */
export function touchedTests(context: StepContext, repo: Repo, dir: string): string[] {
  const [{ facts }, changed] = [context, changedInStep(context)];
  const stems = new Set(changed.filter((path) => !isTestFile(path)).map(stemOf));
  const tests = changed.length === 0 ? [] : facts.probe.testFiles(repo);
  return tests.filter(
    (path) =>
      (dir === '.' || path.startsWith(`${dir}/`)) &&
      (changed.includes(path) || stems.has(stemOf(path))) &&
      facts.exists(path),
  );
}
