import { lstatSync } from 'node:fs';
import { join } from 'node:path';
import { UsageError } from '../problem/errors';
import { digest } from '../text/digest';
import { TOOL_CACHE } from './byproducts';
import { fields, git } from './git';
import { findRepo, type Repo } from './repo';
import { withScratchIndex } from './scratch-index';

/** The code at one moment: enough to tell later which files changed, without storing any of them. */
export interface Mark {
  /** Empty in a repository with no commits. */
  readonly head: string;
  /** Depends on content alone, so it survives a commit. */
  readonly tree: string;
  /** The object id of each path that differs from `head`; empty for a deleted one. */
  readonly dirty: Readonly<Record<string, string>>;
}

export interface Snapshot extends Mark {
  readonly untracked: readonly string[];
}

/** What does not count as a change. */
export interface NotCode {
  readonly pathspecs: readonly string[];
  /** Files that a check wrote. They count again once they are tracked. */
  readonly byproducts: ReadonlySet<string>;
}

const MAX_UNCOMMITTED_FILES = 100_000;

// The resident hook process sees the same tree many times over.
let last: { key: string; snapshot: Snapshot } | undefined;

export const withoutPaths = (pathspecs: readonly string[]): string[] => [
  '--',
  ...pathspecs.map((spec) => spec.replace(':(', ':(exclude,')),
];

export function takeSnapshot(repo: Repo, notCode: NotCode): Snapshot {
  const { head, changed, deleted, untracked, nested } = readStatus(repo, notCode);
  const paths = [...changed, ...untracked];
  if (paths.length > MAX_UNCOMMITTED_FILES) {
    throw new UsageError(`Over ${MAX_UNCOMMITTED_FILES} files are uncommitted. Add build output to .gitignore.`);
  }
  // Git records only a nested repository's commit, which would hide edits inside it.
  const inner = nested.flatMap((path) => {
    const child = findRepo(join(repo.root, path));
    return child ? [[path, takeSnapshot(child, { pathspecs: [], byproducts: new Set() }).tree] as const] : [];
  });
  const key = JSON.stringify([repo.root, head, notCode.pathspecs, inner, untracked.length, paths.map(stamp(repo))]);
  if (last?.key === key) return last.snapshot;
  const snapshot = withScratchIndex(repo, notCode.pathspecs, (scratchGit) => {
    const update = ['update-index', '--add', '--remove', '--replace', '--info-only', '-z', '--stdin'];
    // Git will not look for a deleted file beyond the link that has replaced its folder.
    if (deleted.size > 0) scratchGit(['update-index', '--force-remove', '-z', '--stdin'], [...deleted]);
    const present = paths.filter((path) => !deleted.has(path));
    if (present.length > 0) scratchGit(update, present);
    const raw = ['diff-index', '--cached', '--raw', '-z', head || emptyTree(repo), ...withoutPaths(notCode.pathspecs)];
    const dirty = paths.length > 0 ? rawChanges(scratchGit(raw)).map(({ path, after }) => [path, after]) : [];
    const tree = scratchGit(['write-tree', '--missing-ok']).trim();
    return {
      head,
      tree: inner.length > 0 ? digest(tree + JSON.stringify(inner)) : tree,
      dirty: Object.fromEntries([...dirty, ...inner]),
      untracked,
    };
  });
  last = { key, snapshot };
  return snapshot;
}

const stamp = (repo: Repo) => (path: string) => {
  try {
    const { size, ctimeNs, ino } = lstatSync(join(repo.root, path), { bigint: true });
    // File times are coarse: a file written just now may be written again within the same tick.
    const fresh = Date.now() - Number(ctimeNs / 1_000_000n) < 15;
    return `${path} ${size} ${ctimeNs} ${ino} ${fresh ? Math.random() : ''}`;
  } catch {
    return path;
  }
};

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
  const found = { head: '', changed: [] as string[], untracked: [] as string[], nested: [] as string[] };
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
      if (/^S.(M|.U)/.test(words[2] ?? '')) found.nested.push(path);
    }
  }
  return { ...found, deleted };
}

export const emptyTree = (repo: Repo): string => git(repo.root, ['hash-object', '-t', 'tree', '--stdin']).trim();

/** Reads `--raw -z` output. An absent side is the empty string. */
export function rawChanges(out: string): { path: string; before: string; after: string }[] {
  const parts = fields(out);
  return parts.flatMap((meta, n) => {
    if (n % 2 === 1) return [];
    const [before = '', after = ''] = meta.split(' ').slice(2, 4);
    return [{ path: parts[n + 1] ?? '', before: before.replace(/^0+$/, ''), after: after.replace(/^0+$/, '') }];
  });
}
