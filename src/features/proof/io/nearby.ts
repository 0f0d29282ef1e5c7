import { posix } from 'node:path';
import type { Mark, Repo } from '../../../core/run/code';
import { treeOf } from '../../../system/git/changes';
import { fields } from '../../../system/git/git';
import type { NotCode } from '../../../system/git/status';
import { withStore } from '../../../system/git/store';

const MOST_FILES = 1000;

/** The code at a mark cut down to `paths` and as many of the smallest folders beside them as are quick to write. */
export function nearby(repo: Repo, mark: Mark, notCode: NotCode, paths: readonly string[]): Mark {
  const wanted = new Set(paths);
  const above = new Set(['']);
  for (const path of paths)
    for (let dir = posix.dirname(path); dir !== '.'; dir = posix.dirname(dir)) above.add(`${dir}/`);
  return withStore(repo, (run) => {
    const groups = new Map<string, string[]>();
    for (const entry of fields(run(['ls-tree', '-r', '-z', treeOf(repo, run, mark, notCode)]))) {
      const path = entry.slice(entry.indexOf('\t') + 1);
      let end = 0;
      while (above.has(path.slice(0, end)) && path.includes('/', end)) end = path.indexOf('/', end) + 1;
      const key = wanted.has(path) ? '/' : path.slice(0, end);
      if (!groups.get(key)?.push(entry)) groups.set(key, [entry]);
    }
    const rank = ([key, entries]: [string, string[]]): number =>
      key === '/' ? -1 : above.has(key) ? 0 : entries.length;
    const kept: string[] = [];
    for (const [key, entries] of [...groups].sort((a, b) => rank(a) - rank(b)))
      if (key === '/' || kept.length + entries.length <= MOST_FILES) kept.push(...entries);
    run(['update-index', '--add', '-z', '--index-info'], kept);
    return { head: mark.head, tree: run(['write-tree', '--missing-ok']).trim(), dirty: {} };
  });
}
