import { existsSync, lstatSync } from 'node:fs';
import { join } from 'node:path';
import type { Written } from '../../core/run/code';

/** Caches that tools leave whether or not Pawl saw them run. */
export const TOOL_CACHE =
  /(^|\/)(__pycache__|\.(pytest|mypy|ruff)_cache|\.hypothesis|\.nyc_output)\/|(^|\/)\.(coverage|DS_Store|eslintcache)$/;

/** Those that nobody has written since. One that was edited afterwards is somebody's work. */
export function untouched(root: string, written: readonly Written[]): string[] {
  const latest = new Map<string, string>();
  for (const { paths, at } of written)
    for (const path of paths) if (at >= (latest.get(path) ?? '')) latest.set(path, at);
  return [...latest].flatMap(([path, at]) => {
    const file = join(root, path);
    return existsSync(file) && lstatSync(file).mtimeMs > Date.parse(at) + 1 ? [] : [path];
  });
}
