import { appendFileSync, copyFileSync, existsSync, mkdirSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import type { Repo } from '../../../core/run/code';
import { documentDigest } from '../../../core/run/step-document';
import type { Settings } from '../../../core/settings/settings';
import { Refusal, UsageError } from '../../../lib/problem/errors';
import { pathWithin } from '../../../lib/text/paths';
import { isFile, readText } from '../../../system/files';
import { fields, git, tryGit } from '../../../system/git/git';
import { branchOf, findRepo, realPath } from '../../../system/git/repo';
import { hasBranch, listWorktrees, noteOrigin, originOf, uncommittedPaths } from '../../../system/git/worktrees';

export const SLOW_GIT = { timeout: 600_000 };

/** The user's preference, then a folder that the project already has, then a new one. */
function worktreesFolder(repo: Repo, { worktreeFolder }: Settings): string {
  // A bare clone has no checkout to hold them, and its own `worktrees` folder is git's.
  const top = repo.main === repo.commonDir ? dirname(repo.main) : repo.main;
  const existing = ['.worktrees', 'worktrees'].find((name) => existsSync(join(top, name)));
  return realPath(resolve(top, worktreeFolder ?? existing ?? '.worktrees'));
}

/** Through `info/exclude`, which needs no commit on the user's branch. */
function ensureIgnored(repo: Repo, folder: string): void {
  const inner = pathWithin(repo.main, folder);
  if (!inner || tryGit(repo.main, ['check-ignore', '-q', `${inner}/`]).ok) return;
  mkdirSync(join(repo.commonDir, 'info'), { recursive: true });
  appendFileSync(join(repo.commonDir, 'info', 'exclude'), `\n/${inner.replace(/[\\*?[]/g, '\\$&')}/\n`);
}

/** Checks out `branch` in a worktree, making the branch from this checkout's head if it is new. Reuses one that has it. */
export function addWorktree(
  repo: Repo,
  branch: string,
  settings: Settings,
  at?: string,
): { made: Repo; reused: boolean } {
  if (branch.startsWith('-') || !tryGit(repo.root, ['check-ref-format', '--branch', branch]).ok) {
    throw new UsageError(`"${branch}" is not a branch name. Try \`pawl worktree my-feature\`.`);
  }
  if (!tryGit(repo.root, ['rev-parse', '--verify', '-q', 'HEAD']).ok) {
    throw new Refusal(
      'The repository has no commits. Make one (`git commit --allow-empty -m init`), then `pawl worktree` again.',
    );
  }
  const holder = listWorktrees(repo).find((worktree) => worktree.branch === branch);
  const existing = holder && !holder.prunable ? findRepo(holder.root) : undefined;
  if (existing?.root === repo.main)
    throw new Refusal(`${branch} is checked out in ${repo.main}. Name another branch: \`pawl worktree NAME\`.`);
  if (existing) return { made: existing, reused: true };
  if (holder) git(repo.main, ['worktree', 'remove', holder.root]);
  const root = at ?? join(worktreesFolder(repo, settings), branch.replaceAll('/', '-'));
  ensureIgnored(repo, at ?? dirname(root));
  const existed = hasBranch(repo, branch);
  const what = existed ? [root, branch] : ['-b', branch, root];
  const { ok, error } = tryGit(repo.root, ['worktree', 'add', '-q', ...what], SLOW_GIT);
  const made = ok ? findRepo(root) : undefined;
  if (!made)
    throw new UsageError(`git could not make the worktree: ${error}. To work in place: \`git switch -c ${branch}\`.`);
  const base = branchOf(repo);
  noteOrigin(made, { from: repo.root, carried: {}, byproducts: [], ...(base && !existed && { base }) });
  return { made, reused: false };
}

/** Copies uncommitted or ignored plans and specs into a worktree, and notes that they are copies. Returns their paths. */
export function carryDocuments(from: string, to: Repo, pathspecs: readonly string[]): string[] {
  if (pathspecs.length === 0) return [];
  const ignored = fields(
    git(from, ['ls-files', '-z', '--others', '--ignored', '--exclude-standard', '--', ...pathspecs]),
  );
  const paths = [...uncommittedPaths(from, pathspecs), ...ignored].filter((path) => isFile(join(from, path)));
  for (const path of paths) {
    mkdirSync(dirname(join(to.root, path)), { recursive: true });
    copyFileSync(join(from, path), join(to.root, path));
  }
  const carried = Object.fromEntries(paths.map((path) => [path, documentDigest(readText(join(from, path)) ?? '')]));
  const origin = originOf(to);
  if (origin) noteOrigin(to, { ...origin, carried: { ...origin.carried, ...carried } });
  return paths;
}

/** A commit hook may refuse this. The documents then stay uncommitted, which stops no run. */
export function commitDocuments(root: string, paths: readonly string[], subject: string): void {
  if (paths.length === 0) return;
  const literal = ['--', ...paths.map((path) => `:(literal)${path}`)];
  const committed =
    tryGit(root, ['add', ...literal]).ok && tryGit(root, ['commit', '-qm', subject, ...literal], SLOW_GIT).ok;
  if (!committed) tryGit(root, ['reset', '-q', ...literal]);
}
