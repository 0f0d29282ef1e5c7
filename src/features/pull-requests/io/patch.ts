import { mkdtempSync, readFileSync, rmSync, statSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Repo } from '../../../core/run/code';
import { Refusal, UsageError } from '../../../lib/problem/errors';
import { digest } from '../../../lib/text/digest';
import { oneLine } from '../../../lib/text/excerpt';
import { PLAIN_DIFF } from '../../../system/git/changes';
import { git, tryGit } from '../../../system/git/git';
import { homeOf } from '../readiness';
import type { Pull } from './pull';

/** What a branch adds to its base. */
export interface Patch {
  readonly head: string;
  readonly base: string;
  readonly fork: string;
  readonly id: string;
}

const MAX_PATCH_BYTES = 128 * 1024 * 1024;
const EXACT = [
  '--binary',
  '--full-index',
  '--no-renames',
  '--no-relative',
  '-U3',
  '--inter-hunk-context=0',
  '--diff-algorithm=myers',
  '--ignore-submodules=none',
  '--submodule=short',
];

/**
 * Like `git patch-id`, it ignores line numbers and blob ids, so it survives a clean rebase. Unlike it, it counts white
 * space, which is meaning in Python and YAML. The diff is read as Latin-1, in which no two bytes are alike.
 */
function patchId(repo: Repo, fork: string, head: string): string {
  const folder = mkdtempSync(join(tmpdir(), 'pawl-patch-'));
  try {
    const file = join(folder, 'diff');
    git(repo.root, [...PLAIN_DIFF, ...EXACT, `--output=${file}`, fork, head, '--'], { timeout: 120_000 });
    const { size } = statSync(file);
    if (size > MAX_PATCH_BYTES) throw new UsageError('The patch is over the 128 MB limit. Split it.');
    if (size === 0) throw new Refusal(`Commit ${head.slice(0, 7)} changes nothing against its base.`);
    return digest(readFileSync(file, 'latin1').replace(/\n(index|@@) [^\n]*/g, '\n$1'));
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

export function patchBetween(repo: Repo, base: string, baseTip: string, head: string): Patch {
  const fork = tryGit(repo.root, ['merge-base', baseTip, head]).out.trim();
  if (!fork)
    throw new UsageError(
      `${oneLine(base)} and ${head.slice(0, 7)} share no history here. In a shallow clone, \`git fetch --unshallow\`.`,
    );
  return { head, base, fork, id: patchId(repo, fork, head) };
}

/** In a fork, the pull request lives on another remote than `origin`. */
function remoteOf(repo: Repo, pull: Pull): string {
  const { owner, name } = homeOf(pull.url);
  const home = `/${owner}/${name}`.toLowerCase();
  const remotes = git(repo.root, ['remote', '-v'])
    .split('\n')
    .map((line) => line.split(/\s/));
  const isHome = (url: string): boolean =>
    url
      .toLowerCase()
      .replace(/(\.git)?\/?$/, '')
      .replaceAll(':', '/')
      .endsWith(home);
  return remotes.find(([, url = '']) => isHome(url))?.[0] ?? 'origin';
}

/** Fetches the head that GitHub shows, and leaves every branch and checkout as it was. */
export function patchOfPull(repo: Repo, pull: Pull): Patch {
  const [head, base] = [`refs/pawl/${process.pid}-head`, `refs/pawl/${process.pid}-base`];
  const refspecs = [`+refs/pull/${pull.number}/head:${head}`, `+refs/heads/${pull.baseRefName}:${base}`];
  const quietly = ['-q', '--no-tags', '--no-write-fetch-head', '--no-recurse-submodules', '--refmap='];
  try {
    git(repo.root, ['fetch', ...quietly, '--', remoteOf(repo, pull), ...refspecs], {
      env: { GIT_TERMINAL_PROMPT: '0' },
      timeout: 300_000,
    });
    if (git(repo.root, ['rev-parse', head]).trim() !== pull.headRefOid)
      throw new Refusal(`#${pull.number} is being pushed to. Run the command again.`);
    return patchBetween(repo, pull.baseRefName, base, pull.headRefOid);
  } finally {
    tryGit(repo.root, ['update-ref', '--stdin'], { input: `delete ${head}\ndelete ${base}\n` });
  }
}
