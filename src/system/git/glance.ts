import { lstatSync } from 'node:fs';
import { join } from 'node:path';
import type { Repo } from '../../core/run/code';
import { UsageError } from '../../lib/problem/errors';
import { TOOL_CACHE } from './byproducts';
import { fields, git } from './git';

/** What does not count as a change. */
export interface NotCode {
  readonly pathspecs: readonly string[];
  /** Files that a check wrote. They count again once they are tracked. */
  readonly byproducts: ReadonlySet<string>;
}

/** Which files differ from the last commit at one moment, without reading any of them. */
export interface Glance {
  readonly head: string;
  readonly untracked: readonly string[];
  readonly deleted: ReadonlySet<string>;
  /** Submodules with edits inside them. */
  readonly nested: readonly string[];
  readonly hasSubmodule: boolean;
  /** Each such file's size, time and inode. */
  readonly stamps: ReadonlyMap<string, string>;
  /** File times are coarse, so a file written just now may be written again and keep its stamp. */
  readonly settled: boolean;
}

const MAX_UNCOMMITTED_FILES = 100_000;
const CLOCK_TICK_MS = 15;

export const withoutPaths = (pathspecs: readonly string[]): string[] => [
  '--',
  ...pathspecs.map((spec) => spec.replace(':(', ':(exclude,')),
];

export function stampOf(repo: Repo, path: string): string {
  try {
    const { size, ctimeMs, ino } = lstatSync(join(repo.root, path));
    return `${ctimeMs} ${size} ${ino}`;
  } catch {
    return '';
  }
}

function readStatus(repo: Repo, { pathspecs, byproducts }: NotCode) {
  const status = [
    'status',
    '--porcelain=v2',
    '-z',
    '--branch',
    '--no-ahead-behind',
    '--no-renames',
    '-uall',
    '--ignore-submodules=none',
  ];
  const found = {
    head: '',
    changed: [] as string[],
    untracked: [] as string[],
    nested: [] as string[],
    hasSubmodule: false,
  };
  const deleted = new Set<string>();
  for (const line of fields(git(repo.root, [...status, ...withoutPaths(pathspecs)]))) {
    const words = line.split(' ');
    if (line.startsWith('# branch.oid ')) found.head = words[2] === '(initial)' ? '' : (words[2] ?? '');
    else if (words[0] === '?') {
      const path = line.slice(2);
      // An untracked folder is listed whole only when it is another repository or worktree.
      if (!path.endsWith('/') && !byproducts.has(path) && !TOOL_CACHE.test(path)) found.untracked.push(path);
    } else if (words[0] !== '#') {
      const path = words.slice(words[0] === 'u' ? 10 : 8).join(' ');
      found.changed.push(path);
      if (/^1 .D/.test(line)) deleted.add(path);
      found.hasSubmodule ||= words[2]?.startsWith('S') === true;
      if (/^S.(M|.U)/.test(words[2] ?? '')) found.nested.push(path);
    }
  }
  return { ...found, deleted };
}

export function takeGlance(repo: Repo, notCode: NotCode): Glance {
  const { changed, ...status } = readStatus(repo, notCode);
  const paths = [...changed, ...status.untracked];
  if (paths.length > MAX_UNCOMMITTED_FILES) {
    throw new UsageError(`Over ${MAX_UNCOMMITTED_FILES} files are uncommitted. Add build output to .gitignore.`);
  }
  const stamps = new Map(paths.map((path) => [path, stampOf(repo, path)]));
  const recent = Date.now() - CLOCK_TICK_MS;
  return { ...status, stamps, settled: ![...stamps.values()].some((stamp) => Number.parseFloat(stamp) > recent) };
}
