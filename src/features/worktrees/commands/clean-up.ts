import { statfsSync } from 'node:fs';
import { resolve } from 'node:path';
import type { Repo } from '../../../core/run/code';
import { messageOf, UsageError } from '../../../lib/problem';
import { durationText } from '../../../lib/text/duration';
import { oneLine } from '../../../lib/text/excerpt';
import type { Call, Command, Outcome } from '../../../system/cli/command';
import { requireRepo } from '../../../system/cli/run-access';
import { namesIn } from '../../../system/files';
import { git, tryGit } from '../../../system/git/git';
import { findRepo, realPath } from '../../../system/git/repo';
import { asideHome } from '../../../system/git/set-aside';
import { listWorktrees, type Worktree } from '../../../system/git/worktrees';
import { ghIn, type Link, recentLinks } from '../../pull-requests/io/pull';
import { removeEmptyFolders, removeWorktree } from '../io/contents';
import { type Surveyed, surveyor } from '../io/survey';
import { kilobytesOf, processFolders } from '../io/usage';

function sizeText(kilobytes: number): string {
  if (kilobytes < 1024) return `${kilobytes} KB`;
  return kilobytes < 1024 ** 2 ? `${Math.round(kilobytes / 1024)} MB` : `${(kilobytes / 1024 ** 2).toFixed(1)} GB`;
}

function freeKilobytes(repo: Repo): number {
  const { bavail, bsize } = statfsSync(repo.main);
  return Math.floor((bavail * bsize) / 1024);
}

function chosen(repo: Repo, { args, runtime }: Call): Worktree[] {
  const linked = listWorktrees(repo).slice(1);
  if (args.length === 0) return linked;
  const found = args.map((arg) => {
    const match = linked.find(({ root, branch }) => branch === arg || root === realPath(resolve(runtime.cwd, arg)));
    if (match) return match;
    throw new UsageError(`${oneLine(arg)} is no linked worktree of this repository. \`pawl cleanup\` lists them.`);
  });
  return [...new Set(found)];
}

/** Where GitHub cannot be asked, git alone decides what is merged. */
function pullsOf(repo: Repo, { runtime }: Call): { pulls: Link[]; notes: string[] } {
  try {
    const hosted = /(:\/\/|@)/.test(tryGit(repo.main, ['remote', '-v']).out) || runtime.env.GH_REPO;
    return { pulls: hosted ? recentLinks(ghIn(runtime)) : [], notes: [] };
  } catch (error) {
    return { pulls: [], notes: [`Pull requests were not read. ${messageOf(error)}`] };
  }
}

/** Returns what was set aside. */
function remove(repo: Repo, { root, prunable }: Surveyed): string {
  const checkout = prunable ? undefined : findRepo(root);
  if (checkout) return removeWorktree(checkout);
  git(repo.main, ['worktree', 'remove', root]);
  return '';
}

function asideNotes(repo: Repo): string[] {
  const home = asideHome(repo);
  removeEmptyFolders(home, processFolders());
  const size = namesIn(home).length > 0 ? kilobytesOf(home) : undefined;
  return size
    ? [`${home} holds ${sizeText(size)} that Pawl set aside. Only the user can say whether that may go.`]
    : [];
}

function run(call: Call): Outcome {
  const repo = requireRepo(call.workspace);
  const worktrees = chosen(repo, call);
  const before = freeKilobytes(repo);
  const { pulls, notes } = worktrees.length > 0 ? pullsOf(repo, call) : { pulls: [], notes: [] };
  const judge = surveyor(repo, pulls);
  const rows = worktrees.map((worktree) => {
    const kilobytes = worktree.prunable ? 0 : kilobytesOf(worktree.root);
    const surveyed = judge(worktree);
    const removing = call.flag('remove') && surveyed.reasons.length === 0;
    let refusal: string | undefined;
    try {
      const rest = removing && remove(repo, surveyed);
      if (rest) notes.push(rest.trim());
    } catch (error) {
      refusal = oneLine(messageOf(error), 200);
    }
    const { root: path, branch, merged, idleMinutes, pr } = surveyed;
    const reasons = refusal ? [refusal] : surveyed.reasons;
    const action = reasons.length > 0 ? 'keep' : removing ? 'removed' : 'removable';
    return {
      path,
      branch,
      action,
      reasons,
      merged,
      kilobytes,
      idleMinutes,
      pr: pr && `#${pr.number} ${pr.state.toLowerCase()}`,
    };
  });
  notes.push(...asideNotes(repo));
  const after = freeKilobytes(repo);
  const lines = rows.map(({ path, branch, action, reasons, kilobytes, idleMinutes, pr }) => {
    const facts = [
      branch ?? 'detached',
      kilobytes ? sizeText(kilobytes) : '',
      idleMinutes === undefined ? 'folder gone' : `idle ${durationText(idleMinutes)}`,
      pr,
    ];
    return `${action} ${oneLine(path, 300)} (${facts.filter(Boolean).join(', ')})${reasons.length > 0 ? `: ${reasons.join('; ')}` : ''}`;
  });
  const space = `Free space: ${sizeText(before)}${call.flag('remove') ? ` before, ${sizeText(after)} after` : ''}.`;
  const next = rows.some(({ action }) => action === 'removable')
    ? ' `pawl cleanup --remove [PATH…]` removes the removable ones.'
    : '';
  return {
    code: call.flag('remove') && call.args.length > 0 && rows.some(({ action }) => action === 'keep') ? 1 : 0,
    json: { worktrees: rows, freeKilobytes: { before, after }, notes },
    text: [...(rows.length > 0 ? lines : ['There are no linked worktrees.']), ...notes, space + next].join('\n'),
  };
}

export const cleanup: Command = {
  name: 'cleanup',
  effect: 'runs',
  usage: '[--remove] [WORKTREE…]',
  summary: 'List the worktrees, with why each must stay or may go. Give paths or branches to consider only those.',
  options: { remove: 'Remove those that are clean, merged and unused. Branches are kept.' },
  run,
};
