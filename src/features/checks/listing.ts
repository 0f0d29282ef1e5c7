import { folderIn, type NamedCheck, projectChecks } from '../../core/checks/project-checks';
import { runIn } from '../../core/checks/results';
import type { Repo } from '../../core/run/code';
import type { Facts } from '../../core/run/facts';
import { oneLine } from '../../lib/text/excerpt';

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
