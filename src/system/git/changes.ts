import { join } from 'node:path';
import type { Change, Mark, Repo } from '../../core/run/code';
import { replaceFile, succeeds } from '../files';
import { statOf, withoutPaths } from './git';
import { baseAfterRebase } from './history';
import { type Entry, emptyTree, LINK, type RawChange, rawChanges, setEntries, unabridged } from './snapshot';
import { type NotCode, nestedAt } from './status';
import { type Nested, type StoreGit, withStore } from './store';

export { baseAfterRebase, commitsSince, isAncestor } from './history';

/** Users' diff settings would change what a reviewer is shown, or run programs. */
export const PLAIN_DIFF = [
  'diff',
  '--no-color',
  '--no-ext-diff',
  '--no-textconv',
  '--src-prefix=a/',
  '--dst-prefix=b/',
];

const MAX_SHOWN_BYTES = 5 * 1024 * 1024;

const compare = (run: StoreGit, from: string, to: string, pathspecs: readonly string[] = []): RawChange[] =>
  from === to
    ? []
    : rawChanges(run(['diff-tree', '-r', '-z', '--ignore-submodules=none', from, to, ...withoutPaths(pathspecs)]));

const holds = (run: StoreGit, id: string): boolean => succeeds(() => run(['cat-file', '-e', id]));

/** A tree that holds a mark's uncommitted work on top of `head`. */
export function treeOf(repo: Repo, run: StoreGit, mark: Mark, notCode: NotCode, head = mark.head): string {
  const isKept = holds(run, mark.tree);
  if (isKept && head === mark.head) return mark.tree;
  // The first release kept no content, but a file that is unchanged since then has been stored by a later mark.
  const entries = isKept
    ? compare(run, mark.head || emptyTree(repo), mark.tree, notCode.pathspecs).map(
        ({ path, after }) => [path, after] as const,
      )
    : Object.entries(mark.dirty).flatMap(([path, id]) => {
        const mode = (statOf(repo.root, path)?.mode ?? 0) & 0o100 ? '100755' : '100644';
        return !id || holds(run, `${id}^{blob}`) ? [[path, { mode, id }] as const] : [];
      });
  return editTree(run, head || emptyTree(repo), entries);
}

function editTree(run: StoreGit, tree: string, entries: readonly (readonly [string, Entry])[]): string {
  run(['read-tree', tree]);
  setEntries(run, entries, tree.length);
  return run(['write-tree', '--missing-ok']).trim();
}

/** The repository at a changed path, if both of its states can be read. */
function comparable(repo: Nested, { path, before, after }: RawChange): Nested | undefined {
  const child = before.mode === LINK && after.mode === LINK ? nestedAt(repo, path) : undefined;
  return child && withStore(child, (run) => holds(run, before.id) && holds(run, after.id)) ? child : undefined;
}

/** The changes between two trees, with those inside nested repositories in their place. */
function allChanges(
  repo: Nested,
  run: StoreGit,
  from: string,
  to: string,
  pathspecs: readonly string[] = [],
): RawChange[] {
  return compare(run, from, to, pathspecs).flatMap((change) => {
    const child = comparable(repo, change);
    if (!child) return [change];
    const inside = withStore(child, (inner) => allChanges(child, inner, change.before.id, change.after.id));
    return inside.map((each) => ({ ...each, path: `${change.path}/${each.path}` }));
  });
}

/** Whether a path that differs at `to` is nobody's change: the user saved it, or a check wrote it and it is untracked. */
function isForeign(path: string, isThere: boolean, to: Mark, { byproducts, usersFiles }: NotCode): boolean {
  return (
    (!isThere && byproducts.has(path)) || (usersFiles?.has(path) === true && usersFiles.get(path) === to.dirty[path])
  );
}

/** The paths whose content differs between two moments, committed or not. */
export function changedPaths(repo: Repo, since: Mark, to: Mark, notCode: NotCode): string[] {
  const from = unabridged(since);
  if (from.tree === to.tree) return [];
  if (from.head === to.head && !from.abridged && !to.abridged) {
    const [before, after] = [new Map(Object.entries(from.dirty)), new Map(Object.entries(to.dirty))];
    const paths = [...new Set([...before.keys(), ...after.keys()])].filter(
      (path) => before.get(path) !== after.get(path),
    );
    if (!paths.some((path) => nestedAt(repo, path)))
      return paths.filter((path) => !isForeign(path, after.has(path), to, notCode));
  }
  return withStore(repo, (run) =>
    allChanges(repo, run, treeOf(repo, run, from, notCode), treeOf(repo, run, to, notCode), notCode.pathspecs),
  ).flatMap(({ path, after }) => (isForeign(path, after.id !== '', to, notCode) ? [] : [path]));
}

function patch(
  repo: Nested,
  from: string,
  to: string,
  pathspecs: readonly string[],
  skipped: ReadonlySet<string>,
  prefix = '',
): string {
  return withStore(repo, (run, scratch) => {
    const changes = compare(run, from, to, pathspecs);
    const links = changes.filter(
      ({ path, before, after }) => before.mode === LINK || after.mode === LINK || skipped.has(path),
    );
    const start =
      links.length > 0
        ? editTree(
            run,
            from,
            links.map(({ path, after }) => [path, after]),
          )
        : from;
    // With no files around it git finds no attributes, and so judges by content alone what is text.
    const env = { GIT_DIR: repo.gitDir, GIT_WORK_TREE: scratch, GIT_INDEX_FILE: join(scratch, 'none') };
    const config = [`core.attributesFile=${join(scratch, 'none')}`, `core.bigFileThreshold=${MAX_SHOWN_BYTES}`];
    const args = ['-C', scratch, 'diff-tree', '-p', '-M', `--src-prefix=a/${prefix}`, `--dst-prefix=b/${prefix}`];
    const own = run([...args, start, to, ...withoutPaths(pathspecs)], [], { env, config });
    const inside = links.map((change) => {
      const child = comparable(repo, change);
      return child ? patch(child, change.before.id, change.after.id, [], new Set(), `${prefix}${change.path}/`) : '';
    });
    return (prefix ? own.replace(/^rename (from|to) "?/gm, (lead) => lead + prefix) : own) + inside.join('');
  });
}

function notShown(repo: Repo, changes: readonly RawChange[]): string[] {
  if (changes.length === 0) return [];
  const input = changes.map(({ after }) => `${after.id}\n`).join('');
  const sizes = withStore(repo, (run) => run(['cat-file', '--batch-check=%(objectsize)'], [], { input })).split('\n');
  return changes.flatMap(({ path, before, after }, n) =>
    before.mode === LINK || after.mode === LINK || Number(sizes[n]) > MAX_SHOWN_BYTES ? [path] : [],
  );
}

/** Exactly what changed between two marks. What was uncommitted at `from` is no part of it, nor what a rebase brought. */
export function changeBetween(repo: Repo, from: Mark, to: Mark, notCode: NotCode): Change {
  const head = to.head ? baseAfterRebase(repo, from.head, to.head) : from.head;
  const { start, end, changes } = withStore(repo, (run) => {
    const [start, end] = [treeOf(repo, run, from, notCode, head), treeOf(repo, run, to, notCode)];
    return { start, end, changes: allChanges(repo, run, start, end, notCode.pathspecs) };
  });
  const isLeftOver = ({ path, after }: RawChange): boolean => isForeign(path, after.id !== '', to, notCode);
  const own = changes.filter((change) => !isLeftOver(change));
  let diff: string | undefined;
  let unread: string[] | undefined;
  return {
    files: own.map(({ path, before, after }) => ({
      path,
      status: !before.id ? 'added' : after.id ? 'modified' : 'deleted',
    })),
    get unread() {
      unread ??= notShown(repo, own);
      return unread;
    },
    get diff() {
      diff ??= patch(repo, start, end, notCode.pathspecs, new Set(changes.filter(isLeftOver).map(({ path }) => path)));
      return diff;
    },
  };
}

/** The code as it would be `now`, had `paths` stayed as they were at `before`. `head` is the commit to describe it by. */
export function withoutChanges(
  repo: Repo,
  now: Mark,
  before: Mark,
  paths: readonly string[],
  head: string,
  notCode: NotCode,
): Mark {
  const named = new Set(paths);
  const isNamed = ({ path, before }: RawChange): boolean =>
    named.has(path) || (before.mode === LINK && paths.some((each) => each.startsWith(`${path}/`)));
  return withStore(repo, (run) => {
    const undone = compare(run, now.tree, treeOf(repo, run, before, notCode)).filter(isNamed);
    const tree = editTree(
      run,
      now.tree,
      undone.map(({ path, after }) => [path, after]),
    );
    const dirty = compare(run, head || emptyTree(repo), tree, notCode.pathspecs);
    return { head, tree, dirty: Object.fromEntries(dirty.map(({ path, after }) => [path, after.id])) };
  });
}

/** Writes what changed in `paths` as a patch for `git apply`. Git writes it itself, so that any encoding survives. */
export function savePatch(
  repo: Repo,
  from: Mark,
  to: Mark,
  paths: readonly string[],
  notCode: NotCode,
  file: string,
): void {
  const undone = withoutChanges(repo, to, from, paths, to.head, notCode);
  replaceFile(file, '');
  withStore(repo, (run) => run(['diff-tree', '-p', '--binary', `--output=${file}`, undone.tree, to.tree]));
}
