import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import type { Repo } from '../../../core/run/code';
import { git, statOf } from '../../../system/git/git';
import { mainStore, removeOlder } from '../../../system/git/store';
import { withRelease } from '../../../system/process/signals';
import { ignoredIn, linkPackages } from '../../checks/io/runners/ignored';
import { SLOW_GIT } from './create';

const DAY_MS = 24 * 60 * 60 * 1000;

/**
 * Gives `use` a checkout of a commit in the temp folder, with the packages that `repo` has installed. It shares the
 * repository's settings as a worktree does (see gitrepository-layout), but git does not list it, so a kill leaves no trace.
 */
export async function withCheckout<Result>(
  repo: Repo,
  commit: string,
  use: (checkout: Repo) => Promise<Result>,
): Promise<Result> {
  mkdirSync(mainStore(repo), { recursive: true, mode: 0o700 });
  const [gitDir, home] = [mainStore(repo), realpathSync(tmpdir())].map((folder) => {
    removeOlder(folder, Date.now() - DAY_MS, /^pawl-merging-\w{6}$/);
    return mkdtempSync(join(folder, 'pawl-merging-'));
  }) as [string, string];
  // Some tools take the project's name from its folder.
  const root = join(home, basename(repo.main));
  const release = (): void => {
    for (const folder of [home, gitDir]) rmSync(folder, { recursive: true, force: true, maxRetries: 3 });
  };
  return withRelease({ release }, async () => {
    for (const folder of [root, join(gitDir, 'reftable')]) mkdirSync(folder);
    writeFileSync(join(gitDir, 'commondir'), `${repo.commonDir}\n`);
    writeFileSync(join(gitDir, 'HEAD'), `${commit}\n`);
    writeFileSync(join(root, '.git'), `gitdir: ${gitDir}\n`);
    git(root, ['update-ref', '--no-deref', 'HEAD', commit]);
    git(root, ['read-tree', '--reset', '-u', '--no-recurse-submodules', commit], SLOW_GIT);
    for (const { kind, path } of ignoredIn(repo)) if (kind === 'packages') linkPackages(root, repo.root, path);
    // A worktree with no packages of its own may have found the main checkout's in a folder above it.
    if (!statOf(root, 'node_modules') && statOf(repo.main, 'node_modules'))
      linkPackages(root, repo.main, 'node_modules');
    return use({ ...repo, root, gitDir });
  });
}
