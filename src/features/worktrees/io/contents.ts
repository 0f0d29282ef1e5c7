import { existsSync, lstatSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Repo } from '../../../core/run/code';
import { documentDigest } from '../../../core/run/step-document';
import { fewOf } from '../../../lib/text/excerpt';
import { MAX_DOCUMENT_BYTES, readText } from '../../../system/files';
import { TOOL_CACHE, untouched } from '../../../system/git/byproducts';
import { fields, git, tryGit } from '../../../system/git/git';
import { originOf, uncommittedPaths } from '../../../system/git/worktrees';

const REBUILT =
  /(^|\/)(node_modules|dist|build|out|target|obj|coverage|vendor|Pods|DerivedData|__pycache__|venv|[^/]*\.egg-info|\.(venv|tox|nox|next|nuxt|svelte-kit|turbo|gradle|cache|parcel-cache|nyc_output|(mypy|pytest|ruff)_cache|husky\/_))(\/|$)|\.(pyc|o|class|log|tsbuildinfo)$|(^|\/)\.(DS_Store|eslintcache|coverage)$/;

/** A link, or a copy of what the main checkout has, such as `.env`. */
function isSpare(repo: Repo, path: string): boolean {
  const [own, other] = [repo.root, repo.main].map((root) => lstatSync(join(root, path), { throwIfNoEntry: false }));
  if (own?.isSymbolicLink()) return true;
  const comparable = own?.isFile() && other?.isFile() && own.size === other.size && own.size <= MAX_DOCUMENT_BYTES;
  return comparable === true && readFileSync(join(repo.root, path)).equals(readFileSync(join(repo.main, path)));
}

function isSameDocument(one: string, other: string, path: string): boolean {
  const [own, original] = [one, other].map((root) => readText(join(root, path)));
  return own !== undefined && original !== undefined && documentDigest(own) === documentDigest(original);
}

/** What exists only in this worktree. Git removes ignored files without a word, so those are looked at too. */
export function unsavedIn(
  repo: Repo,
  disposable: Iterable<string> = [],
): { edited: string[]; untracked: string[]; ignored: string[] } {
  const listed = (...options: string[]): string[] => fields(git(repo.root, ['ls-files', '-z', ...options]));
  const others = new Set(listed('--others', '--exclude-standard'));
  const origin = originOf(repo);
  const byproducts = new Set([...untouched(repo.root, origin?.byproducts ?? []), ...disposable]);
  const isCopy = (path: string): boolean =>
    origin !== undefined && Object.hasOwn(origin.carried, path) && isSameDocument(repo.root, origin.from, path);
  // `git status` does not show an edit to a file that is marked assume-unchanged or skip-worktree.
  const hidden = listed('-v').flatMap((line) =>
    /^[a-zS]/.test(line) && existsSync(join(repo.root, line.slice(2))) ? [line.slice(2)] : [],
  );
  const ignored = fields(
    git(repo.root, ['status', '--porcelain', '-z', '--no-renames', '-uall', '--ignored=matching']),
  ).flatMap((line) => (line.startsWith('!! ') ? [line.slice(3)] : []));
  return {
    edited: [...uncommittedPaths(repo.root).filter((path) => !others.has(path) && !isCopy(path)), ...hidden],
    untracked: [...others].filter((path) => !byproducts.has(path) && !TOOL_CACHE.test(path) && !isCopy(path)),
    ignored: ignored.filter((path) => !REBUILT.test(path) && !isSpare(repo, path) && !isCopy(path)),
  };
}

/** Removes a worktree that Pawl made, unless something exists only there. Returns why it was kept, if it was. */
export function removeOwnWorktree(repo: Repo, disposable: Iterable<string>): string | undefined {
  if (!originOf(repo)) return 'Pawl did not make it';
  const unsaved = Object.values(unsavedIn(repo, disposable)).flat();
  if (unsaved.length > 0) return `it holds uncommitted files: ${fewOf(unsaved, 5)}`;
  if (existsSync(join(repo.gitDir, 'modules'))) return 'its submodules may hold commits of their own';
  // Git would stop at the by-products and copies, which were looked at above.
  const { ok, error } = tryGit(repo.main, ['worktree', 'remove', '--force', repo.root], { timeout: 300_000 });
  return ok ? undefined : error;
}
