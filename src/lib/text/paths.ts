import { isAbsolute, relative, sep } from 'node:path';

/** The path from `root` with forward slashes, or undefined for one outside it. */
export function pathWithin(root: string, path: string): string | undefined {
  const inner = relative(root, path);
  return inner === '..' || inner.startsWith(`..${sep}`) || isAbsolute(inner) ? undefined : inner.replaceAll(sep, '/');
}
