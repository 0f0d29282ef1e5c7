import { mkdirSync, mkdtempSync, readFileSync, rmSync, statSync, utimesSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Repo } from '../../core/run/code';
import { git } from './git';

export type ScratchGit = (args: readonly string[], paths?: readonly string[]) => string;

// The real index seldom changes between two events, so the resident hook process prunes it once.
let pruned: { key: string; bytes: Buffer } | undefined;

function copyIndex(repo: Repo, copy: string, without: readonly string[], scratchGit: ScratchGit): void {
  const index = join(repo.gitDir, 'index');
  const stat = statSync(index, { throwIfNoEntry: false });
  if (!stat) return;
  const key = JSON.stringify([index, stat.ino, stat.size, stat.mtimeMs, without]);
  writeFileSync(copy, pruned?.key === key ? pruned.bytes : readFileSync(index));
  // With a newer time, git would trust entries that were edited in the second they were staged.
  utimesSync(copy, stat.atime, stat.mtime);
  if (pruned?.key === key || without.length === 0) return;
  scratchGit(['rm', '-rfq', '--cached', '--sparse', '--ignore-unmatch', '--', ...without]);
  utimesSync(copy, stat.atime, stat.mtime);
  pruned = { key, bytes: readFileSync(copy) };
}

/**
 * Runs git on a copy of the index, less the pathspecs in `without`, and a throwaway object store, so that nothing is
 * written to the repository.
 */
export function withScratchIndex<Result>(
  repo: Repo,
  without: readonly string[],
  use: (scratchGit: ScratchGit) => Result,
): Result {
  const scratch = mkdtempSync(join(tmpdir(), 'pawl-'));
  const env = {
    GIT_INDEX_FILE: join(scratch, 'index'),
    GIT_OBJECT_DIRECTORY: join(scratch, 'objects'),
    GIT_ALTERNATE_OBJECT_DIRECTORIES: JSON.stringify(join(repo.commonDir, 'objects')),
  };
  const scratchGit: ScratchGit = (args, paths = []) =>
    git(repo.root, args, { env, input: paths.map((path) => `${path}\0`).join('') });
  try {
    mkdirSync(env.GIT_OBJECT_DIRECTORY);
    copyIndex(repo, env.GIT_INDEX_FILE, without, scratchGit);
    return use(scratchGit);
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}
