import { dirname, join } from 'node:path';
import { UsageError } from '../../lib/problem';
import { realPath } from '../files';
import { fields, tryGit } from '../git/git';

/** Git refuses a path that lies beyond a link, as a deleted file does when a link has replaced its folder. */
function upToLink(root: string, path: string): string {
  const folder = join(root, dirname(path));
  return realPath(folder) === folder ? path : upToLink(root, dirname(path));
}

/** Those of the repository-relative paths that git's ignore rules match, tracked or not. */
export function ignoredAmong(root: string, paths: readonly string[]): Set<string> {
  if (paths.length === 0) return new Set();
  // With `./`, a name that begins with a colon is not read as pathspec magic.
  const asked = paths.map((path) => `./${upToLink(root, path)}`);
  const input = asked.map((path) => `${path}\0`).join('');
  const { ok, out, error } = tryGit(root, ['check-ignore', '--no-index', '-z', '--stdin'], { input });
  if (!ok && /^fatal:/m.test(error))
    throw new UsageError(`git could not say which files are ignored, so nothing was sent: ${error}`);
  const matched = new Set(fields(out));
  return new Set(paths.filter((_, n) => matched.has(asked[n] ?? '')));
}
