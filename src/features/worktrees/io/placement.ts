import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, dirname, join, resolve } from 'node:path';
import type { Repo } from '../../../core/run/code';
import { type Facts, nobodyThere } from '../../../core/run/facts';
import type { WorktreeTools } from '../../../core/run/host';
import { orElse } from '../../../lib/problem';
import { pathWithin } from '../../../lib/text/paths';
import { readText, realPath } from '../../../system/files';
import { originOf } from '../../../system/git/worktrees';
import { canWrite } from '../../../system/ledger/homes';
import { namedFolder } from '../named-folder';

const INSTRUCTIONS = ['CLAUDE.local.md', 'CLAUDE.md', '.claude/CLAUDE.md', 'AGENTS.md'];

/** Vitest before 4 skips a folder of this name. No name hides a checkout from Jest, Node or a later Vitest, and leaves it usable. */
const HIDDEN_FROM_VITEST = '.temp';

/** Who works in a worktree: the session's own agent, or subagents, which cannot leave the session's folder. */
export type Worker = 'main' | 'subagents';

const hasEarlyVitest = (top: string): boolean =>
  /"version":\s*"[0-3]\./.test(readText(join(top, 'node_modules/vitest/package.json')) ?? '');

/** A runner of the project that would find the tests of a worktree inside it, even in a hidden and ignored folder. */
export function collectingRunner(facts: Facts, repo: Repo): string | undefined {
  const collects = (runner: string): boolean =>
    runner === 'vitest'
      ? !hasEarlyVitest(repo.main)
      : runner === 'jest' || Number.parseInt(process.versions.node, 10) < 21;
  return facts.probe
    .findChecks(repo, '.', [])
    .flatMap(({ jobs }) => jobs.filter(({ dir }) => dir === '.'))
    .flatMap(({ words }) => words.join(' ').match(/\b(?:jest|vitest)\b|^node --test(?=(?: -\S+)*$)/) ?? [])
    .find(collects);
}

export const besideProject = ({ main }: Repo): string => join(dirname(main), `${basename(main, '.git')}.worktrees`);

/** The host's tools for a worktree that its agent can reach only by moving the whole session. */
export function toolsToReach(facts: Facts, worktree: Repo): WorktreeTools | undefined {
  const isBeside = worktree.main !== worktree.commonDir && pathWithin(realPath(besideProject(worktree)), worktree.root);
  return isBeside ? facts.host.worktreeTools?.(process.env) : undefined;
}

/** Some editors do not name the session in their agent's shell. */
const isInEditor = ({ session, host }: Facts): boolean => session !== undefined || host.name !== 'none';

/** An editor confines its agent to the project. It can leave where the host has a tool for that, and a person to allow it. */
const canLeave = (facts: Facts, worker: Worker): boolean =>
  !isInEditor(facts) ||
  (worker === 'main' && facts.host.worktreeTools?.(process.env) !== undefined && !nobodyThere(facts));

/** The user's preference, then a folder that the project already has, then a new one that its tests will not look in. */
export function worktreesFolder(facts: Facts, repo: Repo, worker: Worker): string {
  // A bare clone has no checkout to hold them, and its own `worktrees` folder is git's.
  const bare = repo.main === repo.commonDir;
  const top = bare ? dirname(repo.main) : repo.main;
  const stated = (file: string) => namedFolder(orElse(() => readText(join(repo.root, file)), '') ?? '');
  const given = facts.settings().worktreeFolder ?? INSTRUCTIONS.map(stated).find(Boolean);
  if (given) return realPath(resolve(top, given.replace(/^~(?=\/|$)/, homedir())));
  const inside = (checkout: string, name = '.worktrees'): string =>
    realPath(join(checkout, name, hasEarlyVitest(checkout) ? HIDDEN_FROM_VITEST : ''));
  const livesInWorktree = repo.root !== repo.main && !(originOf(repo) && pathWithin(repo.main, repo.root));
  if (isInEditor(facts) && worker === 'subagents' && livesInWorktree) return inside(repo.root);
  const existing = ['.worktrees', 'worktrees'].find((name) => existsSync(join(top, name)));
  // One that Pawl had to exclude is its own, from a time when the worker could not leave.
  const isProjects =
    existing === 'worktrees' ||
    (existing && !readText(join(repo.commonDir, 'info/exclude'))?.includes(`\n/${existing}/`));
  const goesBeside = !isProjects && (bare || (canLeave(facts, worker) && collectingRunner(facts, repo)));
  return goesBeside && canWrite(besideProject(repo)) ? realPath(besideProject(repo)) : inside(top, existing);
}
