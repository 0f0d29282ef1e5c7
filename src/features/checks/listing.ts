import { type NamedCheck, projectChecks } from '../../core/checks/project-checks';
import type { Repo } from '../../core/run/code';
import type { Facts } from '../../core/run/facts';
import { oneLine } from '../../lib/text/excerpt';
import { looseChecks, runIn } from './known-checks';

export const NO_CHECKS = 'Pawl found no test command here. Name one: `pawl config set testCommand "CMD"`.';

/** The checks that apply in a checkout now: its open run's, or else the project's. */
export function listChecks(facts: Facts, repo: Repo): readonly NamedCheck[] {
  const run = runIn(repo, facts);
  return run ? projectChecks(run, facts) : looseChecks(repo, facts.cwd, facts);
}

/** A line for each check, with where it was found. */
export const checkList = (checks: readonly NamedCheck[]): string[] => [
  ...checks.map(({ name, key, source }) => `Check ${name}: \`${oneLine(key, 160)}\`, from ${oneLine(source, 80)}.`),
  ...(checks.some(({ kind }) => kind === 'test') ? [] : [NO_CHECKS]),
];
