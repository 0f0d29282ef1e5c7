import { copyFileSync, mkdirSync, mkdtempSync, rmSync, statSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { git } from './git';
import type { Repo } from './repo';

export type ScratchGit = (args: readonly string[], paths?: readonly string[]) => string;

/** Runs git on a copy of the index and a throwaway object store, so that nothing is written to the repository. */
export function withScratchIndex<Result>(repo: Repo, use: (scratchGit: ScratchGit) => Result): Result {
  const { tmpdir }: typeof import('node:os') = require('node:os');
  const scratch = mkdtempSync(join(tmpdir(), 'pawl-'));
  const env = {
    GIT_INDEX_FILE: join(scratch, 'index'),
    GIT_OBJECT_DIRECTORY: join(scratch, 'objects'),
    GIT_ALTERNATE_OBJECT_DIRECTORIES: JSON.stringify(join(repo.commonDir, 'objects')),
  };
  try {
    mkdirSync(env.GIT_OBJECT_DIRECTORY);
    const index = join(repo.gitDir, 'index');
    const stat = statSync(index, { throwIfNoEntry: false });
    if (stat) {
      copyFileSync(index, env.GIT_INDEX_FILE);
      // With a newer time, git would trust entries that were edited in the second they were staged.
      utimesSync(env.GIT_INDEX_FILE, stat.atime, stat.mtime);
    }
    return use((args, paths = []) => git(repo.root, args, { env, input: paths.map((path) => `${path}\0`).join('') }));
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}
