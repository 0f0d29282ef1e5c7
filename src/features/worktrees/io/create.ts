import { spawnSync } from 'node:child_process';
import { appendFileSync, existsSync, mkdirSync, readdirSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, dirname, join, resolve } from 'node:path';
import type { Repo } from '../../../core/run/code';
import type { Settings } from '../../../core/settings/settings';
import { orElse, Refusal, UsageError } from '../../../lib/problem/errors';
import { pathWithin } from '../../../lib/text/paths';
import { readText } from '../../../system/files';
import { git, isWronglyBare, tryGit } from '../../../system/git/git';
import { branchOf, findRepo, realPath } from '../../../system/git/repo';
import { unusedPath } from '../../../system/git/set-aside';
import { hasBranch, listWorktrees, noteOrigin, originOf } from '../../../system/git/worktrees';
import { canWrite } from '../../../system/ledger/homes';
import { namedFolder } from '../named-folder';

const INSTRUCTIONS = ['CLAUDE.local.md', 'CLAUDE.md', '.claude/CLAUDE.md', 'AGENTS.md'];

export const SLOW_GIT = { timeout: 600_000 };

/** In a process group of its own, so that a kill cannot leave a checkout half updated. */
export function changeCheckout(root: string, args: readonly string[]): { ok: boolean; said: string } {
  const { GIT_DIR, GIT_WORK_TREE, GIT_INDEX_FILE, ...env } = process.env;
  const tree = isWronglyBare(root) ? [`--work-tree=${root}`] : [];
  const options = { cwd: root, env, detached: process.platform !== 'win32', ...SLOW_GIT };
  const { status, stderr } = spawnSync('git', [...tree, ...args], { ...options, stdio: ['ignore', 'ignore', 'pipe'] });
  return { ok: status === 0, said: `${stderr ?? ''}`.trim() };
}

/** Vitest before 4 skips a folder of this name. No name hides a checkout from Jest, Node or a later Vitest, and leaves it usable. */
export const HIDDEN_FROM_VITEST = '.temp';

const hasEarlyVitest = (top: string): boolean =>
  /"version":\s*"[0-3]\./.test(readText(join(top, 'node_modules/vitest/package.json')) ?? '');

/** The user's preference, then a folder that the project already has, then a new one, beside the project if `outside`. */
function worktreesFolder(repo: Repo, { worktreeFolder }: Settings, outside: boolean): string {
  // A bare clone has no checkout to hold them, and its own `worktrees` folder is git's.
  const bare = repo.main === repo.commonDir;
  const top = bare ? dirname(repo.main) : repo.main;
  const stated = (file: string) => namedFolder(orElse(() => readText(join(repo.root, file)), '') ?? '');
  const existing = ['.worktrees', 'worktrees'].find((name) => existsSync(join(top, name)));
  const given = worktreeFolder ?? INSTRUCTIONS.map(stated).find(Boolean);
  if (given) return realPath(resolve(top, given.replace(/^~(?=\/|$)/, homedir())));
  const beside = join(dirname(repo.main), `${basename(repo.main, '.git')}.worktrees`);
  if (!existing && (bare || outside) && canWrite(beside)) return realPath(beside);
  return realPath(join(top, existing ?? '.worktrees', hasEarlyVitest(top) ? HIDDEN_FROM_VITEST : ''));
}

/** ESLint before 9 also loads the settings of each folder above, and refuses a plugin that it then finds twice. */
function stopLintSettings(repo: Repo, folder: string): void {
  const hasSettings = (dir: string): boolean =>
    orElse(() => readdirSync(dir), []).some((name) => name.startsWith('.eslintrc')) ||
    /"eslintConfig"/.test(readText(join(dir, 'package.json')) ?? '');
  if (!pathWithin(repo.main, folder) || !hasSettings(repo.main) || hasSettings(folder)) return;
  writeFileSync(join(folder, '.eslintrc.json'), '{ "root": true }\n');
}

/** Through `info/exclude`, which needs no commit on the user's branch. */
function ensureIgnored(repo: Repo, folder: string): void {
  const inner = pathWithin(repo.main, folder);
  if (!inner || tryGit(repo.main, ['check-ignore', '-q', `${inner}/`]).ok) return;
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
  settings: Settings,
  { at, outside = false }: { at?: string; outside?: boolean } = {},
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
  const root = at ?? unusedPath(worktreesFolder(repo, settings, outside), branch.replaceAll('/', '-'));
  ensureIgnored(repo, at ?? dirname(root));
  const existed = hasBranch(repo, branch);
  const what = existed ? [root, branch] : ['-b', branch, root];
  const { ok, said } = changeCheckout(repo.root, ['worktree', 'add', '-q', ...what]);
  const made = ok ? findRepo(root) : undefined;
  if (!made)
    throw new UsageError(`git could not make the worktree: ${said}. To work in place: \`git switch -c ${branch}\`.`);
  if (!at) stopLintSettings(repo, dirname(root));
  const base = existed ? earlier?.base : branchOf(repo);
  noteOrigin(made, { from: repo.root, carried: {}, byproducts: [], ...(base && { base }) });
  return { made, reused: false };
}
