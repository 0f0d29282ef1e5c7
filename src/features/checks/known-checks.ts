import { chosenChecks, folderIn, type NamedCheck } from '../../core/checks/project-checks';
import { ownKey, resultsSoFar, runIn } from '../../core/checks/results';
import type { Repo } from '../../core/run/code';
import type { Facts } from '../../core/run/facts';
import { covers } from './lines/covers';
import { type Job, jobsOf } from './lines/jobs';
import { listChecks } from './to-run';

/** A check that something asks for, or has seen fail. */
export interface Known {
  readonly key: string;
  readonly named: NamedCheck | undefined;
  readonly jobs: readonly Job[];
}

const STEPS_AHEAD = 3;
const RECENT_FAILURES = 12;

/** `forChange` adds the checks that only the change calls for, which costs a look at the tree. */
export function knownChecks(repo: Repo, cwd: string, facts: Facts, forChange: boolean): Known[] {
  const run = runIn(repo, facts);
  const project = [
    ...(forChange ? listChecks(facts, repo, cwd) : []),
    ...(run ? chosenChecks(run) : []),
    ...facts.probe.findChecks(repo, folderIn(repo, cwd), []),
  ];
  const steps = run?.steps.filter(({ key }) => !run.closed.has(key)).slice(0, STEPS_AHEAD) ?? [];
  const failed = resultsSoFar(facts, repo).filter(({ exit }) => exit !== 0);
  const all: { key: string; command: string; named?: NamedCheck }[] = [
    ...project.map((named) => ({ key: named.key, command: named.key, named })),
    ...steps.flatMap(({ checks = [], reds = [] }) => [...checks, ...reds.map((key) => ({ key, command: key }))]),
    ...(run ? facts.registry.features.flatMap(({ checksOf }) => checksOf?.(run) ?? []) : []),
    ...failed.slice(-RECENT_FAILURES).map((result) => ({ key: ownKey(result), command: result.command })),
  ];
  return all
    .filter(({ key }, n) => all.findIndex((each) => each.key === key) === n)
    .map(({ key, command, named }) => ({ key, named, jobs: jobsOf(command, repo.root, facts) }));
}

/** A pass stands for every check that it takes in. A failure stands only for the very same check. */
export const standsFor = (jobs: readonly Job[], passed: boolean, known: readonly Known[], facts: Facts): Known[] =>
  known.filter((each) => covers(jobs, each.jobs, facts) && (passed || covers(each.jobs, jobs, facts)));
