import { existsSync, lstatSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fields, git } from '../git/git';
import type { Repo } from '../git/repo';
import { originOf, uncommittedPaths } from '../git/worktrees';
import { MAX_DOCUMENT_BYTES } from '../text/files';

const REBUILT =
  /(^|\/)(node_modules|dist|build|out|target|obj|coverage|vendor|Pods|DerivedData|__pycache__|venv|[^/]*\.egg-info|\.(venv|tox|nox|next|nuxt|svelte-kit|turbo|gradle|cache|parcel-cache|nyc_output|(mypy|pytest|ruff)_cache|husky\/_))(\/|$)|\.(pyc|o|class|log|tsbuildinfo)$|(^|\/)\.(DS_Store|eslintcache|coverage)$/;

/** A link, or a copy of what the main checkout has, such as `.env`. */
function isSpare(repo: Repo, path: string): boolean {
  const [own, other] = [repo.root, repo.main].map((root) => lstatSync(join(root, path), { throwIfNoEntry: false }));
  if (own?.isSymbolicLink()) return true;
  const comparable = own?.isFile() && other?.isFile() && own.size === other.size && own.size <= MAX_DOCUMENT_BYTES;
  return comparable === true && readFileSync(join(repo.root, path)).equals(readFileSync(join(repo.main, path)));
}

/** What exists only in this worktree. Git removes ignored files without a word, so those are looked at too. */
export function unsavedIn(repo: Repo): { edited: string[]; untracked: string[]; ignored: string[] } {
  const listed = (...options: string[]): string[] => fields(git(repo.root, ['ls-files', '-z', ...options]));
  const others = new Set(listed('--others', '--exclude-standard'));
  const byproducts = new Set(originOf(repo)?.byproducts);
  // `git status` does not show an edit to a file that is marked assume-unchanged or skip-worktree.
  const hidden = listed('-v').flatMap((line) =>
    /^[a-zS]/.test(line) && existsSync(join(repo.root, line.slice(2))) ? [line.slice(2)] : [],
  );
  const ignored = fields(
    git(repo.root, ['status', '--porcelain', '-z', '--no-renames', '-uall', '--ignored=matching']),
  ).flatMap((line) => (line.startsWith('!! ') ? [line.slice(3)] : []));
  return {
    edited: [...uncommittedPaths(repo.root).filter((path) => !others.has(path)), ...hidden],
    untracked: [...others].filter((path) => !byproducts.has(path)),
    ignored: ignored.filter((path) => !REBUILT.test(path) && !isSpare(repo, path)),
  };
}
