import { createHash } from 'node:crypto';
import { accessSync, constants } from 'node:fs';
import { type Mark, MOVING, type Repo, type Snapshot, UNREAD } from '../../core/run/code';
import { succeeds } from '../files';
import { fields, git, onDisk, stampOf, statOf, withoutPaths } from './git';
import { ALL_IS_CODE, isHomeFolder, type NotCode, nestedAt, readStatus, type Status, stopOverlooking } from './status';
import { copyIndex, memo, type Nested, type StoreGit, withStore } from './store';

const MB = 1024 * 1024;
const MAX_TRACKED_BYTES = 50 * MB;
/** The largest untracked file that is read: the first of these under which they come to `UNTRACKED_BUDGET` in all. */
const UNTRACKED_LIMITS = [5 * MB, MB / 2];
const SMALL_FILE = MB / 16;
const UNTRACKED_BUDGET = 32 * MB;
/** File times are coarse, so a file written just now may be written again and keep its stamp. */
const CLOCK_TICK_MS = 15;

/** Git's mode for a submodule. Its id need name no object, so it also stands in for a file that was not read. */
export const LINK = '160000';

/** One side of a path's change. The id is empty where there is no file. */
export interface Entry {
  readonly mode: string;
  readonly id: string;
}

export interface RawChange {
  readonly path: string;
  readonly before: Entry;
  readonly after: Entry;
}

/** Reads `--raw -z` output. */
export function rawChanges(out: string): RawChange[] {
  const parts = fields(out);
  const entry = (mode = '', id = ''): Entry => ({ mode, id: id.replace(/^0+$/, '') });
  return parts.flatMap((meta, n) => {
    if (n % 2 === 1) return [];
    const [oldMode, newMode, before, after] = meta.slice(1).split(' ');
    return [{ path: parts[n + 1] ?? '', before: entry(oldMode, before), after: entry(newMode, after) }];
  });
}

export const emptyTree = (repo: Repo): string => git(repo.root, ['hash-object', '-t', 'tree', '--stdin']).trim();

export function setEntries(run: StoreGit, entries: readonly (readonly [string, Entry])[], idLength: number): void {
  const lines = entries.map(([path, { mode, id }]) => `${id ? `${mode} ${id}` : `0 ${'0'.repeat(idLength)}`}\t${path}`);
  if (lines.length > 0) run(['update-index', '--add', '--replace', '-z', '--index-info'], lines);
}

const GONE: Entry = { mode: '', id: '' };

/** The entries that take out of an index whatever matches. */
const leftOut = (run: StoreGit, pathspecs: readonly string[]): [string, Entry][] =>
  pathspecs.length > 0 ? fields(run(['ls-files', '-z', '--', ...pathspecs])).map((path) => [path, GONE]) : [];

function unreadPaths(repo: Repo, { stamps, untracked }: Status): Set<string> {
  const sizeOf = (path: string): number => Number(stamps.get(path)?.split(' ')[1] ?? 0);
  const totalUnder = (limit: number): number =>
    untracked.reduce((sum, path) => sum + (sizeOf(path) <= limit ? sizeOf(path) : 0), 0);
  const limit = UNTRACKED_LIMITS.find((each) => totalUnder(each) <= UNTRACKED_BUDGET) ?? SMALL_FILE;
  const loose = new Set(untracked);
  const isClosed = (path: string): boolean =>
    !succeeds(() => accessSync(onDisk(repo.root, path), constants.R_OK)) && statOf(repo.root, path)?.isFile() === true;
  return new Set(
    [...stamps.keys()].filter((path) => sizeOf(path) > (loose.has(path) ? limit : MAX_TRACKED_BYTES) || isClosed(path)),
  );
}

/** A nested repository is its commit while it is clean, and its kept tree otherwise. */
function readNested(repo: Nested, path: string): { path: string; id: string; uncommitted: string[] }[] {
  const child = nestedAt(repo, path);
  if (!child) return [];
  const status = readStatus(child, ALL_IS_CODE);
  if (status.head && status.stamps.size + status.nested.length === 0)
    return [{ path, id: status.head, uncommitted: [] }];
  const { tree, dirty, inside } = takeSnapshot(child, ALL_IS_CODE, status);
  const uncommitted = Object.keys(dirty).flatMap((each) => (Object.hasOwn(inside, each) ? (inside[each] ?? []) : each));
  return [{ path, id: tree, uncommitted: uncommitted.map((each) => `${path}/${each}`) }];
}

interface Last {
  readonly key: string;
  readonly snapshot: Snapshot;
  /** What each file held when it had that stamp, so that an untouched one is read once. */
  readonly files: [string, Entry & { stamp: string }][];
  /** What is tracked and is not code, which holds until the index changes. */
  readonly others: [string, Entry][];
  readonly index: string;
}

const MOST_RECENT = 20;
const recent: Mark[] = [];

/** A session's log abridges its marks, but a process that answers many hooks has seen them whole. */
export const unabridged = (mark: Mark): Mark =>
  (mark.abridged && recent.find(({ head, tree }) => head === mark.head && tree === mark.tree)) || mark;

/** The code as it was at `status`, with its content kept. A file that has been written since gets an id that equals no other. */
export function takeSnapshot(repo: Nested, notCode: NotCode, status = readStatus(repo, notCode)): Snapshot {
  const { head, deleted, stamps, crowds } = status;
  const nested = status.nested.flatMap((path) => readNested(repo, path));
  const key = JSON.stringify([head, notCode.pathspecs, nested, status.untracked.length, crowds, [...stamps]]);
  const kept = memo<Last>(repo, 'snapshot');
  const last = kept.read();
  if (last?.key === key) return last.snapshot;

  const [began, base, known, unread] = [
    Date.now(),
    head || emptyTree(repo),
    new Map(last?.files),
    unreadPaths(repo, status),
  ];
  const standIn = (prefix: string, path: string): [string, Entry] => {
    const hash = createHash('sha256')
      .update(`${stamps.get(path)}`)
      .digest('hex');
    return [path, { mode: LINK, id: (prefix + hash).slice(0, base.length) }];
  };
  const entries = nested.map(({ path, id }): [string, Entry] => [path, { mode: LINK, id }]);
  const toRead: string[] = [];
  for (const [path, stamp] of stamps) {
    const entry = known.get(path);
    if (deleted.has(path)) entries.unshift([path, GONE]);
    else if (unread.has(path)) entries.push(standIn(UNREAD, path));
    else if (entry?.stamp === stamp && entry.mode !== LINK) entries.push([path, entry]);
    else toRead.push(path);
  }
  return withStore(repo, (run, scratch) => {
    const indexStamp = copyIndex(repo, scratch);
    stopOverlooking(run, status.overlooked);
    const index = `${indexStamp} ${notCode.pathspecs}`;
    const others = last?.index === index ? last.others : leftOut(run, notCode.pathspecs);
    setEntries(run, [...others, ...entries], base.length);
    if (toRead.length > 0) run(['update-index', '--add', '--remove', '--replace', '-z', '--stdin'], toRead);
    const moving = [...stamps].filter(
      ([path, stamp]) => !unread.has(path) && stampOf(statOf(repo.root, path)) !== stamp,
    );
    setEntries(
      run,
      moving.map(([path]) => standIn(MOVING, path)),
      base.length,
    );
    const raw = [
      'diff-index',
      '--cached',
      '--raw',
      '-z',
      '--ignore-submodules=none',
      base,
      ...withoutPaths(notCode.pathspecs),
    ];
    const changes = stamps.size + nested.length > 0 ? rawChanges(run(raw)) : [];
    const snapshot = {
      head,
      tree: run(['write-tree', '--missing-ok']).trim(),
      dirty: Object.fromEntries(changes.map(({ path, after }) => [path, after.id])),
      untracked: [...status.untracked, ...status.overlooked.filter((path) => stamps.has(path))],
      inside: Object.fromEntries(
        nested.flatMap(({ path, uncommitted }) => (status.moved.has(path) ? [] : [[path, uncommitted]])),
      ),
      crowds,
      trackedOnly: isHomeFolder(repo),
    };
    if (recent.unshift(snapshot) > MOST_RECENT) recent.pop();
    const isSettled = (stamp: string): boolean => !(Number.parseFloat(stamp) > began - CLOCK_TICK_MS);
    const files = changes.flatMap(({ path, after }): Last['files'] => {
      const stamp = stamps.get(path);
      return stamp && isSettled(stamp) ? [[path, { ...after, stamp }]] : [];
    });
    kept.write({
      key: moving.length === 0 && [...stamps.values()].every(isSettled) ? key : '',
      snapshot,
      files,
      index,
      others,
    });
    return snapshot;
  });
}
