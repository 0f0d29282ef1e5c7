import { join } from 'node:path';
import { MOVING, type Repo, type Snapshot } from '../../core/run/code';
import { digest } from '../../lib/text/digest';
import { fields, git } from './git';
import { type Glance, type NotCode, stampOf, takeGlance, withoutPaths } from './glance';
import { findRepo } from './repo';
import { withScratchIndex } from './scratch-index';

// The resident hook process sees the same tree many times over.
let last: { key: string; snapshot: Snapshot } | undefined;

function readTree(repo: Repo, { pathspecs }: NotCode, { head, deleted, stamps }: Glance) {
  return withScratchIndex(repo, pathspecs, (scratchGit) => {
    // Git will not look for a deleted file beyond the link that has replaced its folder.
    if (deleted.size > 0) scratchGit(['update-index', '--force-remove', '-z', '--stdin'], [...deleted]);
    const present = [...stamps.keys()].filter((path) => !deleted.has(path));
    if (present.length > 0)
      scratchGit(['update-index', '--add', '--remove', '--replace', '--info-only', '-z', '--stdin'], present);
    const raw = ['diff-index', '--cached', '--raw', '-z', head || emptyTree(repo), ...withoutPaths(pathspecs)];
    const dirty = stamps.size > 0 ? rawChanges(scratchGit(raw)).map(({ path, after }) => [path, after] as const) : [];
    return { tree: scratchGit(['write-tree', '--missing-ok']).trim(), dirty };
  });
}

/** The code as it was at `glance`. A file that has been written since gets an id that equals no other. */
export function takeSnapshot(repo: Repo, notCode: NotCode, glance = takeGlance(repo, notCode)): Snapshot {
  const { head, untracked, nested, stamps, settled } = glance;
  // Git records only a nested repository's commit, which would hide edits inside it.
  const inner = nested.flatMap((path) => {
    const child = findRepo(join(repo.root, path));
    return child ? [[path, takeSnapshot(child, { pathspecs: [], byproducts: new Set() }).tree] as const] : [];
  });
  const key = JSON.stringify([repo.root, head, notCode.pathspecs, inner, untracked.length, [...stamps]]);
  // A submodule's folder keeps its stamp when its commit changes.
  if (last?.key === key && !glance.hasSubmodule) return last.snapshot;
  const { tree, dirty } = readTree(repo, notCode, glance);
  const moving = [...stamps].flatMap(([path, stamp]) =>
    stampOf(repo, path) === stamp ? [] : [[path, MOVING + stamp] as const],
  );
  const unread = [...inner, ...moving];
  const snapshot = {
    head,
    tree: unread.length > 0 ? digest(tree + JSON.stringify(unread)) : tree,
    dirty: Object.fromEntries([...dirty, ...unread]),
    untracked,
  };
  if (settled && moving.length === 0) last = { key, snapshot };
  return snapshot;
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
