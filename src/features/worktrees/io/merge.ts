import { existsSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Repo } from '../../../core/run/code';
import { documentDigest } from '../../../core/run/step-document';
import { Refusal } from '../../../lib/problem/errors';
import { asData, fewOf } from '../../../lib/text/excerpt';
import { readBytes } from '../../../system/files';
import { isAncestor } from '../../../system/git/changes';
import { fields, git, tryGit } from '../../../system/git/git';
import { listWorktrees, originOf, uncommittedPaths } from '../../../system/git/worktrees';
import { SLOW_GIT } from './create';
import type { Ran } from './prepare';

/** Merges `branch` into the checkout's head. On a conflict it undoes the merge and returns the files at fault. */
export function tryMerge(root: string, branch: string, subject: string): string[] | undefined {
  const { ok, error } = tryGit(root, ['merge', '--no-edit', '-m', subject, branch], SLOW_GIT);
  if (ok) return undefined;
  const conflicts = fields(git(root, ['diff', '--name-only', '-z', '--diff-filter=U']));
  tryGit(root, ['merge', '--abort']);
  if (conflicts.length === 0) throw new Refusal(`git could not merge ${branch}: ${error}`);
  return conflicts;
}

/** The base's newest commit: its upstream's, where that is ahead. */
function latestOf(repo: Repo, base: string): string {
  const remote = tryGit(repo.root, ['config', `branch.${base}.remote`]).out.trim();
  if (remote) tryGit(repo.root, ['fetch', '-q', remote], { timeout: 60_000, env: { GIT_TERMINAL_PROMPT: '0' } });
  const upstream = `${base}@{upstream}`;
  return git(repo.root, [
    'rev-parse',
    remote && isAncestor(repo, base, upstream) ? upstream : `refs/heads/${base}`,
  ]).trim();
}

/** Builds and tests the merge on a detached head, so that the base moves only to a result that passed. */
async function testedMerge(
  repo: Repo,
  branch: string,
  base: string,
  test: () => Promise<Ran | undefined>,
): Promise<string> {
  const start = latestOf(repo, base);
  const forward = isAncestor(repo, start, 'HEAD');
  if (!forward) git(repo.root, ['switch', '-q', '--detach', start], SLOW_GIT);
  try {
    const conflicts = forward ? undefined : tryMerge(repo.root, branch, `Merge branch '${branch}'`);
    const again = `Run \`git merge ${base}\` on ${branch}, mend it, then \`pawl finish merge\` again.`;
    if (conflicts)
      throw new Refusal(`Merging into ${base} would conflict in ${fewOf(conflicts)}. Nothing changed. ${again}`);
    const ran = await test();
    if (ran && ran.exit !== 0) {
      throw new Refusal(
        `The merged result fails \`${ran.command}\`. Nothing was merged or removed. ${again}\n${asData(ran.tail, 600)}`,
      );
    }
    return git(repo.root, ['rev-parse', 'HEAD']).trim();
  } finally {
    if (!forward) git(repo.root, ['switch', '-q', branch], SLOW_GIT);
  }
}

/** The originals of carried documents would block the merge that brings their copies. Returns a way to put them back. */
function setAsideOriginals(repo: Repo, holder: string, result: string): () => void {
  const origin = originOf(repo);
  const loose = new Set(origin?.from === holder ? uncommittedPaths(holder) : []);
  const saved = Object.entries(origin?.carried ?? {}).flatMap(([path, digest]) => {
    const bytes = loose.has(path) ? readBytes(join(holder, path)) : undefined;
    const arrives = bytes && tryGit(holder, ['cat-file', '-e', `${result}:${path}`]).ok;
    return arrives && documentDigest(new TextDecoder().decode(bytes)) === digest ? [{ path, bytes }] : [];
  });
  for (const { path } of saved) {
    if (!tryGit(holder, ['checkout', '-q', 'HEAD', '--', `:(literal)${path}`]).ok) {
      tryGit(holder, ['rm', '-qf', '--cached', '--', `:(literal)${path}`]);
      rmSync(join(holder, path));
    }
  }
  return () => {
    for (const { path, bytes } of saved) writeFileSync(join(holder, path), bytes);
  };
}

export async function mergeBranch(
  repo: Repo,
  branch: string,
  base: string,
  test: () => Promise<Ran | undefined>,
): Promise<void> {
  const result = await testedMerge(repo, branch, base, test);
  const holder = listWorktrees(repo).find((worktree) => worktree.branch === base && existsSync(worktree.root))?.root;
  if (holder === undefined) {
    // Fetching from the repository itself moves a branch only forward.
    git(repo.root, ['fetch', '-q', '.', `${result}:refs/heads/${base}`]);
    if (repo.root === repo.main) git(repo.root, ['switch', '-q', base], SLOW_GIT);
    return;
  }
  const restore = setAsideOriginals(repo, holder, result);
  const { ok, error } = tryGit(holder, ['merge', '-q', '--ff-only', result], SLOW_GIT);
  if (ok) return;
  restore();
  throw new Refusal(
    `${base} in ${holder} could not take the merge: ${error}\nNothing was removed. Commit or move those files, then \`pawl finish merge\` again.`,
  );
}
