import { delimiter } from 'node:path';
import type { NamedCheck } from '../../../core/checks/records';
import { asRequired } from '../../../core/checks/required';
import { earlierPass } from '../../../core/checks/results';
import type { Mark, Repo } from '../../../core/run/code';
import { askGit } from '../../../system/git/git';
import { runProgram } from '../../../system/process/run';
import { openWorkspace, type Workspace } from '../../../system/workspace/workspace';
import { type Checked, checkedLines, runChecks } from '../../checks/io/run-checks';
import { copyInto, ignoredIn } from '../../checks/io/runners/ignored';
import { buildOf, ignoredSource } from '../../proof/io/outside-git';
import { failedSetUp, setUpMerge } from './prepare';

export interface Work {
  readonly repo: Repo;
  /** The project's folder, from the top of the checkout. */
  readonly from: string;
  /** The checks that its run was held to. */
  readonly chosen: readonly NamedCheck[];
  /** When it began. Ignored source that is newer is a part of it that git does not hold. */
  readonly since: number;
}

export const markAt = (repo: Repo, head: string): Mark => ({
  head,
  tree: askGit(repo.root, 'rev-parse', `${head}^{tree}`),
  dirty: {},
});

/** The run's checks, and those that the change since `base` calls for in `repo`. */
export function checksFor(workspace: Workspace, { from, chosen }: Work, repo: Repo, base: Mark) {
  const facts = workspace.facts();
  const found = facts.probe.findChecks(repo, from, facts.changedSince(base, repo));
  const more = found.filter(({ name, dir }) => !chosen.some((each) => each.name === name && each.dir === dir));
  return [...chosen, ...more].map((check) => asRequired(check));
}

/** Runs the checks on what git holds of a merge. It gets the user's local settings, and builds its own output. */
export async function testMerge(given: Workspace, work: Work, checkout: Repo, start: string) {
  const { repo, since } = work;
  // The packages are the user's own, so no tool may install the scratch checkout into them.
  const env = {
    ...given.place.env,
    UV_NO_SYNC: '1',
    pnpm_config_verify_deps_before_run: 'false',
    PAWL_REDIRECT: [checkout.root, repo.root, repo.main].join(delimiter),
  };
  const setUp = await setUpMerge(checkout, repo, work.from, given.place.env);
  const ignored = ignoredIn(repo);
  const builds = new Map(
    ignored.flatMap((entry) => buildOf(repo, entry) ?? []).map((build) => [`${build.dir} ${build.command}`, build]),
  );
  const unheld = ignored.flatMap((entry) =>
    ignoredSource(repo, entry, { tests: [], settings: [], product: [], code: [] }, since),
  );
  for (const entry of ignored.filter((each) => !buildOf(repo, each)))
    for (const [path] of entry.files) if (!unheld.includes(path)) copyInto(checkout.root, repo.root, path);
  for (const { dir, command } of builds.values())
    await runProgram(command, { cwd: `${checkout.root}/${dir}`, root: checkout.root, env });

  const workspace = openWorkspace({
    ...given.place,
    env,
    session: undefined,
    runId: undefined,
    starting: { file: '' },
  });
  const base = markAt(repo, start);
  const checked = await runChecks(workspace, checksFor(workspace, work, checkout, base), { repo: checkout, base });
  // Failing on the base too is no excuse for a check that passes on the branch and now passes nothing.
  const fails = ({ ok, check, result }: Checked): boolean =>
    !ok ||
    (result.outcome === 'failed-before' && !result.tests?.passed && !!earlierPass(given.facts(), repo, check.key));
  const failed = checked.filter(fails);
  // The log goes with the scratch checkout.
  const linesOf = (each: Checked): string[] =>
    checkedLines({ ...each, ok: !fails(each), ...(each.ran && { ran: { ...each.ran, log: undefined } }) });
  return {
    failed: failed.map(({ check }) => `\`${check.command}\``),
    lines: [
      ...(failed.length > 0 ? failedSetUp(setUp) : []),
      ...(failed.length > 0 ? failed : checked).flatMap(linesOf),
    ],
    unheld,
    checked,
  };
}
