import { posix } from 'node:path';
import { projectChecks } from '../../core/checks/project-checks';
import { asRequired, type Required, repeatOf, requiredChecks } from '../../core/checks/required';
import { resultsIn, standing } from '../../core/checks/results';
import type { Repo } from '../../core/run/code';
import { activeRun, type Facts } from '../../core/run/facts';
import { type StepContext, stepBase } from '../../core/run/gate';
import { firstOpenStep } from '../../core/run/steps';
import { UsageError } from '../../lib/problem/errors';
import { folderIn, looseChecks } from './known-checks';
import { isTestFile } from './runners/test-files';

export interface ToRun {
  readonly repo: Repo;
  readonly checks: readonly Required[];
  /** Absent with no open run. */
  readonly context?: StepContext;
}

/** The commands of the agent's own that fail on the code as it stands, with no run. */
const failingIn = (repo: Repo, facts: Facts) =>
  standing(resultsIn(facts, repo).filter(({ tree }) => tree === facts.snapshot(repo).tree)).filter(
    ({ outcome, kind }) => outcome === 'failed' && (kind === 'test' || kind === 'quick'),
  );

/** What `pawl check NAMES` runs. `ahead` adds what it would go on to, once this step's checks pass. */
export function toRun(facts: Facts, cwd: string, names: readonly string[], ahead = false): ToRun {
  const run = activeRun(facts);
  const repo = run ? facts.workRepo() : (facts.repoAt(cwd) ?? facts.repo);
  if (!repo)
    throw new UsageError(
      `${run?.root ?? cwd} is not a git checkout, and Pawl ties its results to git trees. Run \`git init\` first.`,
    );
  const step = run && (firstOpenStep(run) ?? run.steps.at(-1));
  const context = run && step && { run, step, facts };
  const project = run ? projectChecks(run, facts) : looseChecks(repo, cwd, facts);
  if (names.length > 0) {
    const all = [...project, ...facts.probe.findChecks(repo, folderIn(repo, cwd), [])];
    const checks = names.map((name) => {
      const found = all.find((check) => check.name === name);
      if (found) return asRequired(found);
      const known = [...new Set(all.map((check) => check.name))].join(', ') || 'none';
      throw new UsageError(
        `There is no check named ${name}. This project has: ${known}. For another command: \`pawl verify -- CMD\`.`,
      );
    });
    return { repo, checks, ...(context && { context }) };
  }
  const more: Required[] = context
    ? [
        ...(ahead ? [...project.map((check) => asRequired(check)), ...laterTasks(context)] : []),
        ...facts.registry.features
          .flatMap(({ checksOf, harnessesOf }) => [
            ...(checksOf?.(context.run) ?? []),
            ...((ahead && harnessesOf?.(context.run)) || []),
          ])
          .map((check): Required => ({ ...check, expect: 'pass', plain: false, reason: 'goal' })),
      ]
    : failingIn(repo, facts)
        .filter(({ keys }) => !keys.some((key) => project.some((check) => check.key === key)))
        .map((result) => repeatOf(result, 'failed'));
  const all = [...(context ? requiredChecks(context) : project.map((check) => asRequired(check))), ...more];
  return {
    repo,
    checks: all.filter(({ key }, n) => all.findIndex((each) => each.key === key) === n),
    ...(context && { context }),
  };
}

const laterTasks = ({ run }: StepContext): Required[] =>
  run.steps.flatMap(({ key, checks = [] }) =>
    run.closed.has(key) ? [] : checks.map((check) => ({ ...check, reason: 'task' })),
  );

const stemOf = (path: string): string =>
  posix
    .basename(path)
    .replace(/\..*/, '')
    .replace(/^test_?|_?(tests?|spec)$/i, '')
    .toLowerCase();

/** The test files that the step changed, and those named after a file that it changed. */
export function touchedTests(context: StepContext, repo: Repo, dir: string): string[] {
  const { run, step, facts } = context;
  const changed = facts.changedSince(step.tasks ? stepBase(context) : run.start.base);
  const stems = new Set(changed.filter((path) => !isTestFile(path)).map(stemOf));
  const tests = changed.length === 0 ? [] : facts.probe.testFiles(repo);
  return tests.filter(
    (path) =>
      (dir === '.' || path.startsWith(`${dir}/`)) &&
      (changed.includes(path) || stems.has(stemOf(path))) &&
      facts.exists(path),
  );
}
