import type { Repo } from '../../../core/run/code';
import { Refusal, UsageError } from '../../../lib/problem';
import { asData, count, fewOf } from '../../../lib/text/excerpt';
import { pathWithin } from '../../../lib/text/paths';
import { shellWord } from '../../../lib/text/quote';
import { commitsSince } from '../../../system/git/changes';
import { askGit, git, tryGit } from '../../../system/git/git';
import { branchOf } from '../../../system/git/repo';
import { originOf } from '../../../system/git/worktrees';
import type { Workspace } from '../../../system/workspace/workspace';
import { removeWorktree, whyKept } from './contents';
import { changeCheckout, SLOW_GIT } from './create';
import { returnTicks } from './documents';
import { mergeInto, tipOf } from './merge';
import { testMerge, type Work } from './test-merge';

export interface Finishing extends Work {
  readonly branch: string | undefined;
  readonly base: string;
  readonly byproducts: ReadonlySet<string>;
  /** The folder that the caller's shell is in. */
  readonly cwd: string;
  /** The host's tool that takes the session back out of the worktree. */
  readonly leave: string | undefined;
}

const commitCount = ({ repo, base }: Finishing): string =>
  count(Number(askGit(repo.root, 'rev-list', '--count', `refs/heads/${base}..HEAD`)), 'commit');

function named({ branch }: Finishing): string {
  if (branch) return branch;
  throw new Refusal('HEAD is detached. Name the work with `git switch -c NAME`, then `pawl finish` again.');
}

export function choices(finishing: Finishing): string {
  const { repo, branch, base, leave } = finishing;
  const merging =
    repo.root === repo.main || repo.main === repo.commonDir
      ? 'pawl finish merge'
      : `cd ${shellWord(repo.main)} && pawl finish merge ${shellWord(branch ?? '')}`;
  return [
    `${commitCount(finishing)} on ${branch ?? 'a detached head'}. Ask the user to choose:`,
    ...(branch ? [`- merge into ${base}: ${leave ? `call ${leave}, then ` : ''}\`${merging}\``] : []),
    `- push for a pull request: ${branch ? '' : '`git switch -c NAME`, then '}\`pawl finish pr\``,
    '- keep as it is: `pawl finish keep`',
  ].join('\n');
}

/** Leaves the branch, whose work ended at `tip`, and removes what of it is Pawl's to remove. */
export function tidyUp(finishing: Finishing, tip: string, discarding = false): string {
  const { repo, base, byproducts, cwd, leave } = finishing;
  const branch = named(finishing);
  if (tipOf(repo, branch) !== tip || branchOf(repo) !== branch)
    return `${branch} has moved since ${tip.slice(0, 7)}. What came later is not merged, so the branch and its checkout are kept.`;
  const own = discarding || originOf(repo)?.base !== undefined;
  let done = '';
  if (repo.root === repo.main) {
    const { ok, said } = changeCheckout(repo.root, ['switch', '-q', '--no-overwrite-ignore', base]);
    if (!ok) return `The checkout stays on ${branch}, since git would not switch to ${base}:\n${asData(said, 600)}`;
  } else {
    returnTicks(repo);
    const kept = whyKept(repo, byproducts);
    if (kept) return `The worktree ${repo.root} and its branch are kept: ${kept}.`;
    const back = leave ? `call ${leave}` : `\`cd ${shellWord(repo.main)}\``;
    const wasIn = pathWithin(repo.root, cwd) === undefined ? '' : ` Your shell was in it: ${back}.`;
    done = `Removed the worktree.${removeWorktree(repo)}${wasIn} `;
  }
  if (!own || tipOf(repo, branch) !== tip) return `${done}The branch ${branch} is yours, and is kept.`;
  git(repo.main, ['branch', '-D', branch]);
  return `${done}Removed ${branch}.`;
}

/** Lands `tip` on the base if the result passes. Returns one sentence, and the lines that support it. */
export async function merge(workspace: Workspace, finishing: Finishing, tip: string) {
  const { repo, base } = finishing;
  const branch = named(finishing);
  const recheck = finishing.results.length > 0 ? ', `pawl resume` to check and review the new code' : '';
  const again = `Run \`git merge ${base}\` on ${branch}, mend it${recheck}, then \`pawl finish merge\` again.`;
  let [outcome, lines]: [string, string[]] = ['there were no tests to run', []];
  const test = async (checkout: Repo, start: string): Promise<void> => {
    const { failed, unheld, checked, ...shown } = await testMerge(workspace, finishing, checkout, start);
    const missing =
      unheld.length > 0 ? ` Git ignores ${fewOf(unheld)}: if the code needs that, \`git add -f\` it.` : '';
    const missingTools = checked.filter(({ ok, result }) => !ok && result.outcome === 'not-installed');
    if (failed.length > 0 && missingTools.length === failed.length)
      throw new Refusal(
        `The merged result could not be tested. Nothing was merged or removed.${missing} Install what is missing in ${repo.root}, then \`pawl finish merge\` again.\n${shown.lines.join('\n')}`,
      );
    if (failed.length > 0)
      throw new Refusal(
        `The merged result fails ${fewOf(failed)} in a clean checkout. Nothing was merged or removed.${missing} ${again}\n${shown.lines.join('\n')}`,
      );
    const hasOld = checked.some(({ result }) => result.outcome === 'failed-before');
    if (hasOld) [outcome, lines] = [`nothing fails that passed on ${base}`, shown.lines];
    else if (checked.some(({ result }) => result.kind === 'test')) outcome = 'the result passes the tests';
  };
  const merged = await mergeInto({ repo, tip, base, subject: `Merge branch '${branch}'`, fetch: true, test });
  if (merged.conflicts)
    throw new Refusal(`Merging into ${base} would conflict in ${fewOf(merged.conflicts)}. Nothing changed. ${again}`);
  return {
    detail: `Merged ${branch} into ${base}; ${outcome}.`,
    lines: [...lines, ...(merged.said ? [asData(merged.said, 1500)] : [])],
  };
}

export function push(finishing: Finishing): string {
  const { repo, base } = finishing;
  const branch = named(finishing);
  const remotes = git(repo.root, ['remote']).split('\n').filter(Boolean);
  const remote = remotes.find((name) => name === 'origin') ?? remotes[0];
  if (!remote)
    throw new UsageError(
      'The repository has no remote. Add one with `git remote add origin URL`, or `pawl finish keep`.',
    );
  const { ok, out, error } = tryGit(repo.root, ['push', '-q', '-u', remote, branch], {
    ...SLOW_GIT,
    env: { GIT_TERMINAL_PROMPT: '0' },
  });
  if (!ok)
    throw new UsageError(
      `The push failed:\n${asData(`${out}${error}`, 1500)}\nNothing was forced or removed. Mend that, then \`pawl finish pr\` again.`,
    );
  return `Pushed ${branch} to ${remote}; the checkout is kept. Open the pull request against ${base} (\`pawl show opening-a-pr\`), with the output of \`pawl report --format markdown\` as its body.${error ? `\n${asData(error, 1000)}` : ''}`;
}

export function discard(finishing: Finishing, confirmation: string | undefined): string {
  const { repo, base } = finishing;
  const branch = named(finishing);
  if (confirmation !== branch) {
    const lost = asData(commitsSince(repo, base).join('\n'), 2000);
    throw new Refusal(
      `Discarding ${branch} loses ${commitCount(finishing)}, latest first:\n${lost}\nOnly once the user has typed the branch's name: \`pawl finish discard --confirm ${shellWord(branch)}\`.`,
    );
  }
  if (repo.root !== repo.main && !originOf(repo))
    throw new Refusal(`Pawl did not make ${repo.root}, so it does not remove it. \`git worktree remove\` does.`);
  const tip = tipOf(repo, branch);
  return `${tidyUp(finishing, tip, true)} Its last commit was ${tip.slice(0, 12)}.`;
}
