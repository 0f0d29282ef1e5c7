import { join } from 'node:path';
import { chosenChecks, type NamedCheck, projectChecks } from '../../core/checks/project-checks';
import { type CheckResult, resultsIn, resultsOf } from '../../core/checks/results';
import type { Repo } from '../../core/run/code';
import { activeRun, type Facts } from '../../core/run/facts';
import type { Run } from '../../core/run/fold';
import { pathWithin } from '../../lib/text/paths';
import { covers, type Files, isQuickCheck, runsTests } from './lines/covers';
import { type Job, jobsOfLine, type Project } from './lines/jobs';

/** A check that something asks for, or has seen fail. */
export interface Known {
  readonly key: string;
  readonly named?: NamedCheck;
  readonly jobs: readonly Job[];
}

const STEPS_AHEAD = 3;
const RECENT_FAILURES = 12;

export const projectAt = (cwd: string, facts: Facts): Project => ({
  cwd,
  top: (folder) => facts.repoAt(folder)?.root,
  realPath: facts.realPath,
  read: facts.read,
});

export const filesOf = (repo: Repo, facts: Facts): Files => ({
  exists: facts.exists,
  testFiles: (dir) =>
    facts.probe
      .testFiles(repo)
      .map((path) => join(repo.root, path))
      .filter((path) => pathWithin(dir, path)),
});

export const folderIn = (repo: Repo, dir: string): string => pathWithin(repo.root, dir) || '.';

export function runIn(repo: Repo, facts: Facts): Run | undefined {
  const run = activeRun(facts);
  return run?.root === repo.root ? run : undefined;
}

/** With no run, the checks for what is not committed, or else those of the project at hand. */
export const looseChecks = (repo: Repo, cwd: string, facts: Facts): readonly NamedCheck[] =>
  facts.probe.findChecks(repo, folderIn(repo, cwd), Object.keys(facts.snapshot(repo).dirty));

/** `forChange` adds the checks that only the change calls for, which costs a look at the tree. */
export function knownChecks(repo: Repo, cwd: string, facts: Facts, forChange: boolean): Known[] {
  const run = runIn(repo, facts);
  const project = [
    ...(forChange ? (run ? projectChecks(run, facts) : looseChecks(repo, cwd, facts)) : []),
    ...(run ? chosenChecks(run) : []),
    ...facts.probe.findChecks(repo, folderIn(repo, cwd), []),
  ];
  const steps = run?.steps.filter(({ key }) => !run.closed.has(key)).slice(0, STEPS_AHEAD) ?? [];
  const failed = (run ? resultsOf(run) : resultsIn(facts, repo)).filter(({ exit }) => exit !== 0);
  const all: { key: string; command: string; named?: NamedCheck }[] = [
    ...project.map((named) => ({ key: named.key, command: named.key, named })),
    ...steps.flatMap(({ checks = [], reds = [] }) => [...checks, ...reds.map((key) => ({ key, command: key }))]),
    ...(run ? facts.registry.features.flatMap(({ checksOf }) => checksOf?.(run) ?? []) : []),
    ...failed.slice(-RECENT_FAILURES).map(({ keys: [key = ''], command }) => ({ key, command })),
  ];
  return all
    .filter(({ key }, n) => all.findIndex((each) => each.key === key) === n)
    .map(({ key, command, named }) => ({
      key,
      ...(named && { named }),
      jobs: jobsOfLine(command, projectAt(repo.root, facts)) ?? [],
    }));
}

/** A pass stands for every check that it takes in. A failure stands only for the very same check. */
export function standsFor(jobs: readonly Job[], passed: boolean, known: readonly Known[], files: Files): Known[] {
  return known.filter((each) => covers(jobs, each.jobs, files) && (passed || covers(each.jobs, jobs, files)));
}

export function kindOf(jobs: readonly Job[], typed: readonly string[] = []): CheckResult['kind'] {
  const commands = [typed, ...jobs.map(({ words }) => words)];
  if (commands.some(runsTests)) return 'test';
  if (commands.some(isQuickCheck)) return 'quick';
  const searches = jobs.every(({ words }) => /^(e?grep|rg|test|\[|diff|cmp|ls|find|cat|git)$/.test(words[0] ?? ''));
  return jobs.length > 0 && searches ? 'search' : 'other';
}
