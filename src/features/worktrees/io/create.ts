import { spawnSync } from 'node:child_process';
import { appendFileSync, mkdirSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import type { Repo } from '../../../core/run/code';
import type { Facts } from '../../../core/run/facts';
import { Refusal, UsageError } from '../../../lib/problem';
import { pathWithin } from '../../../lib/text/paths';
import { namesIn, readText } from '../../../system/files';
import { git, isWronglyBare, tryGit } from '../../../system/git/git';
import { branchOf, findRepo } from '../../../system/git/repo';
import { unusedPath } from '../../../system/git/set-aside';
import { hasBranch, listWorktrees, noteOrigin, originOf } from '../../../system/git/worktrees';
import { type Worker, worktreesFolder } from './placement';

export const SLOW_GIT = { timeout: 600_000 };

/** In a process group of its own, so that a kill cannot leave a checkout half updated. */
export function changeCheckout(root: string, args: readonly string[]): { ok: boolean; said: string } {
  const { GIT_DIR, GIT_WORK_TREE, GIT_INDEX_FILE, ...env } = process.env;
  const tree = isWronglyBare(root) ? [`--work-tree=${root}`] : [];
  const options = { cwd: root, env, detached: process.platform !== 'win32', ...SLOW_GIT };
  const { status, stderr } = spawnSync('git', [...tree, ...args], { ...options, stdio: ['ignore', 'ignore', 'pipe'] });
  return { ok: status === 0, said: `${stderr ?? ''}`.trim() };
}

/** ESLint before 9 also loads the settings of each folder above, and refuses a plugin that it then finds twice. */
function stopLintSettings(top: string, folder: string): void {
  const hasSettings = (dir: string): boolean =>
    namesIn(dir).some((name) => name.startsWith('.eslintrc')) ||
    /"eslintConfig"/.test(readText(join(dir, 'package.json')) ?? '');
  if (!pathWithin(top, folder) || !hasSettings(top) || hasSettings(folder)) return;
  writeFileSync(join(folder, '.eslintrc.json'), '{ "root": true }\n');
}

/** Through `info/exclude`, which needs no commit on the user's branch. */
function ensureIgnored(repo: Repo, top: string, folder: string): void {
  const inner = pathWithin(top, folder);
  if (!inner || tryGit(top, ['check-ignore', '-q', `${inner}/`]).ok) return;
  mkdirSync(join(repo.commonDir, 'info'), { recursive: true });
  appendFileSync(join(repo.commonDir, 'info', 'exclude'), `\n/${inner.replace(/[\\*?[]/g, '\\$&')}/\n`);
}

/** Git's record of a worktree outlasts its folder, and so does the branch that the work began on. */
const originOfGone = (repo: Repo, root: string) =>
  originOf({ ...repo, gitDir: join(repo.commonDir, 'worktrees', basename(root)) });

/** Checks out `branch` in a worktree, making the branch from this checkout's head if it is new. Reuses one that has it. */
export function addWorktree(
  repo: Repo,
  branch: string,
  facts: Facts,
  { at, worker = 'subagents' }: { at?: string; worker?: Worker } = {},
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
  const earlier = holder && originOfGone(repo, holder.root);
  if (holder) git(repo.main, ['worktree', 'remove', holder.root]);
  const root = at ?? unusedPath(worktreesFolder(facts, repo, worker), branch.replaceAll('/', '-'));
  const around = pathWithin(repo.root, root) ? repo.root : repo.main;
  ensureIgnored(repo, around, at ?? dirname(root));
  const existed = hasBranch(repo, branch);
  const what = existed ? [root, branch] : ['-b', branch, root];
  const { ok, said } = changeCheckout(repo.root, ['worktree', 'add', '-q', ...what]);
  const made = ok ? findRepo(root) : undefined;
  if (!made)
    throw new UsageError(`git could not make the worktree: ${said}. To work in place: \`git switch -c ${branch}\`.`);
  if (!at) stopLintSettings(around, dirname(root));
  const base = existed ? earlier?.base : branchOf(repo);
  noteOrigin(made, { from: repo.root, carried: {}, byproducts: [], ...(base && { base }) });
  return { made, reused: false };
}
