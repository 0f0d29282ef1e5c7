import { delimiter, join } from 'node:path';
import type { NamedCheck } from '../../../core/checks/records';
import { asRequired } from '../../../core/checks/required';
import { type CheckResult, resultsIn } from '../../../core/checks/results';
import type { Mark, Repo } from '../../../core/run/code';
import { looksSecret } from '../../../lib/file-kinds';
import { askGit, statOf } from '../../../system/git/git';
import { markAt } from '../../../system/git/history';
import type { Env } from '../../../system/plugin/folders';
import { runProgram } from '../../../system/process/run';
import { openWorkspace, type Workspace } from '../../../system/workspace/workspace';
import { type Checked, checkedLines, runChecks } from '../../checks/io/run-checks';
import { compare } from '../../checks/io/run-one';
import { copyInto, ignoredIn } from '../../checks/io/runners/ignored';
import { buildOf, ignoredSource } from '../../proof/io/outside-git';
import { failedSetUp, setUpMerge } from './prepare';

export interface Work {
  readonly repo: Repo;
  /** The project's folder, from the top of the checkout. */
  readonly from: string;
  /** The checks that its run was held to. */
  readonly chosen: readonly NamedCheck[];
  /** What its run's checks came to, oldest first. */
  readonly results: readonly CheckResult[];
  /** When it began. Ignored source that is newer is a part of it that git does not hold. */
  readonly since: number;
}

/** The run's checks, and those that the change since `base` calls for in `repo`. */
export function checksFor(workspace: Workspace, { from, chosen }: Work, repo: Repo, base: Mark) {
  const facts = workspace.facts();
  const found = facts.probe.findChecks(repo, from, facts.changedSince(base, repo));
  const more = found.filter(({ name, dir }) => !chosen.some((each) => each.name === name && each.dir === dir));
  return [...chosen, ...more].map((check) => asRequired(check));
}

/** Gives the checkout the user's local files, and builds its own output. Returns the ignored files that it must do without. */
async function furnish({ repo, since }: Work, checkout: Repo, env: Env): Promise<string[]> {
  const hasMain = repo.main !== repo.commonDir;
  const builds = new Map<string, { dir: string; command: string }>();
  const unheld: string[] = [];
  for (const entry of ignoredIn(repo)) {
    const build = buildOf(repo, entry);
    if (build) builds.set(`${build.dir} ${build.command}`, build);
    const source = ignoredSource(repo, entry, { tests: [], settings: [], product: [], code: [] }, since);
    // What only the worktree has will be gone after the merge.
    const stays = !hasMain || entry.kind === 'built' || statOf(repo.main, entry.path);
    for (const [path] of build ? [] : entry.files)
      if (source.includes(path) || !(stays || looksSecret(path))) unheld.push(path);
      else copyInto(checkout.root, repo.root, path);
  }
  for (const { dir, command } of builds.values())
    await runProgram(command, { cwd: join(checkout.root, dir), root: checkout.root, env });
  return unheld;
}

/** Runs the checks on what git holds of a merge. */
export async function testMerge(given: Workspace, work: Work, checkout: Repo, start: string) {
  const { repo } = work;
  // The packages are the user's own, so no tool may install the scratch checkout into them.
  const env = {
    ...given.place.env,
    UV_NO_SYNC: '1',
    pnpm_config_verify_deps_before_run: 'false',
    PAWL_REDIRECT: [checkout.root, repo.root, repo.main].join(delimiter),
  };
  const setUp = await setUpMerge(checkout, repo, work.from, given.place.env);
  const unheld = await furnish(work, checkout, env);
  const workspace = openWorkspace({
    ...given.place,
    env,
    session: undefined,
    runId: undefined,
    starting: { file: '' },
  });
  const base = markAt(repo, start);
  const checked = await runChecks(workspace, checksFor(workspace, work, checkout, base), { repo: checkout, base });
  const onBranch = [...resultsIn(given.facts(), repo), ...work.results];
  const fork = markAt(repo, askGit(repo.root, 'merge-base', 'HEAD', start));
  /** Failing on the base is no excuse where the branch had made it pass. */
  const undoesFix = async ({ check, result, ran }: Checked): Promise<boolean> => {
    const own = onBranch.filter(({ keys }) => keys.includes(check.key));
    const last = own.findLast(({ tree }) => tree === given.facts().snapshot(repo).tree) ?? own.at(-1);
    if (result.outcome !== 'failed-before' || !ran || last?.outcome !== 'passed') return false;
    if (fork.head === start || !result.tests?.passed) return true;
    const fresh = { ...ran, finding: { ...ran.finding, outcome: 'failed' as const, old: [] } };
    return Boolean((await compare(fresh, checkout, check, fork, workspace.facts())).finding.old?.length);
  };
  const failed: Checked[] = [];
  for (const each of checked) if (!each.ok || (await undoesFix(each))) failed.push(each);
  // The log goes with the scratch checkout.
  const linesOf = (each: Checked): string[] =>
    checkedLines({ ...each, ok: !failed.includes(each), ...(each.ran && { ran: { ...each.ran, log: undefined } }) });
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
