import { isAbsolute, relative, sep } from 'node:path';
import picomatch from 'picomatch/posix';

/** Whether a repository-relative path matches one of the globs, or lies in a folder that does. */
export function matchesAny(globs: readonly string[]): (path: string) => boolean {
  if (globs.length === 0) return () => false;
  const matches = picomatch(
    globs.flatMap((glob) => [glob, `${glob.replace(/\/+$/, '')}/**`]),
    { dot: true, nocase: true },
  );
  // Given an array method's index as a second argument, the matcher would return an object.
  return (path) => matches(path);
}

/** The path from `root` with forward slashes, or undefined for one outside it. */
export function pathWithin(root: string, path: string): string | undefined {
  const inner = relative(root, path);
  return inner === '..' || inner.startsWith(`..${sep}`) || isAbsolute(inner) ? undefined : inner.replaceAll(sep, '/');
}
