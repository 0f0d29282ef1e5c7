import type { Repo } from '../../../core/run/code';
import { Refusal, UsageError } from '../../../lib/problem/errors';
import { asData, count } from '../../../lib/text/excerpt';
import { shellWord } from '../../../lib/text/quote';
import { commitsSince, isAncestor } from '../../../system/git/changes';
import { git, tryGit } from '../../../system/git/git';
import { originOf } from '../../../system/git/worktrees';
import { removeOwnWorktree } from './contents';
import { SLOW_GIT } from './create';
import { mergeBranch } from './merge';
import type { Ran } from './prepare';

export interface Finishing {
  readonly repo: Repo;
  readonly branch: string | undefined;
  readonly base: string;
  readonly byproducts: ReadonlySet<string>;
  readonly test: () => Promise<Ran | undefined>;
}

function named({ branch }: Finishing): string {
  if (branch) return branch;
  throw new Refusal('HEAD is detached. Name the work with `git switch -c NAME`, then `pawl finish` again.');
}

export function choices({ repo, branch, base }: Finishing): string {
  // A shell left in a removed worktree makes the host report a failure.
  const merging =
    repo.root === repo.main
      ? 'pawl finish merge'
      : `cd ${shellWord(repo.main)} && pawl finish merge ${shellWord(branch ?? '')}`;
  return [
    `${count(commitsSince(repo, base).length, 'commit')} on ${branch ?? 'a detached head'}. Ask the user to choose:`,
    ...(branch ? [`- merge into ${base}: \`${merging}\``] : []),
    `- push for a pull request: ${branch ? '' : '`git switch -c NAME`, then '}\`pawl finish pr\``,
    '- keep as it is: `pawl finish keep`',
  ].join('\n');
}

/** Removes the worktree where that is Pawl's to do, and the branch once nothing has it checked out. */
function tidyUp({ repo, byproducts }: Finishing, branch: string, discarding = false): string {
  const linked = repo.root !== repo.main;
  const own = discarding || originOf(repo)?.base !== undefined;
  const kept = linked ? removeOwnWorktree(repo, byproducts) : undefined;
  if (kept) return `The worktree ${repo.root} and its branch are kept: ${kept}.`;
  if (!own) return `${linked ? 'Removed the worktree. ' : ''}The branch ${branch} is yours, and is kept.`;
  git(repo.main, ['branch', '-D', branch]);
  return linked ? `Removed the worktree and ${branch}; the work is in ${repo.main}.` : `Removed ${branch}.`;
}

export async function merge(finishing: Finishing): Promise<string> {
  const { repo, base, test } = finishing;
  const branch = named(finishing);
  let tested = false;
  await mergeBranch(repo, branch, base, async () => {
    const ran = await test();
    tested = ran !== undefined;
    return ran;
  });
  if (!isAncestor(repo, branch, base))
    throw new UsageError(`${base} does not hold ${branch} after the merge. Nothing was removed.`);
  return `Merged ${branch} into ${base}; ${tested ? 'the result passes the tests' : 'there were no tests to run'}. ${tidyUp(finishing, branch)}`;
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
  const { ok, error } = tryGit(repo.root, ['push', '-q', '-u', remote, branch], {
    ...SLOW_GIT,
    env: { GIT_TERMINAL_PROMPT: '0' },
  });
  if (!ok)
    throw new UsageError(
      `The push failed: ${error}\nNothing was forced or removed. Mend that, then \`pawl finish pr\` again.`,
    );
  return `Pushed ${branch} to ${remote}; the checkout is kept. Open the pull request against ${base} (\`pawl show opening-a-pr\`), with \`pawl report --format markdown\` as its evidence.`;
}

export function discard(finishing: Finishing, confirmation: string | undefined): string {
  const { repo, base } = finishing;
  const branch = named(finishing);
  if (confirmation !== branch) {
    const lost = asData(commitsSince(repo, base).join('\n'), 2000);
    throw new Refusal(
      `Discarding ${branch} loses these commits:\n${lost}\nOnly once the user has typed the branch's name: \`pawl finish discard --confirm ${shellWord(branch)}\`.`,
    );
  }
  if (repo.root !== repo.main && !originOf(repo))
    throw new Refusal(`Pawl did not make ${repo.root}, so it does not remove it. \`git worktree remove\` does.`);
  const tip = git(repo.root, ['rev-parse', '--short', 'HEAD']).trim();
  if (repo.root === repo.main) git(repo.root, ['switch', '-q', base], SLOW_GIT);
  return `${tidyUp(finishing, branch, true)} Its last commit was ${tip}.`;
}
