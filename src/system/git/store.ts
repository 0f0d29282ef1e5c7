import {
  existsSync,
  lstatSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  utimesSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';
import type { Repo } from '../../core/run/code';
import { UsageError } from '../../lib/problem';
import { namesIn, succeeds } from '../files';
import { canWrite, homesOf, writableHome } from '../ledger/homes';
import { type GitOptions, git, stampOf } from './git';

/** A submodule or nested repository keeps its content with the repository around it. */
export interface Nested extends Repo {
  readonly outer?: Repo;
}

/** `paths` go to its standard input. */
export type StoreGit = (args: readonly string[], paths?: readonly string[], options?: GitOptions) => string;

const ABANDONED_AFTER_MS = 15 * 60 * 1000;
const WEEK_MS = 7 * 24 * 60 * 60 * 1000;

export const mainStore = (repo: Repo): string => join(repo.commonDir, 'pawl');
const lastResort = (): string => join(tmpdir(), `pawl-store-${process.getuid?.() ?? ''}`);
const isOwn = (folder: string): boolean => [lstatSync(folder).uid, undefined].includes(process.getuid?.());

/** Where marks keep their content: git objects that no ref points to, apart from the repository's own. */
function storeOf(given: Nested): string {
  const repo = given.outer ?? given;
  if (canWrite(mainStore(repo))) return mainStore(repo);
  const home = writableHome(repo);
  if (home && canWrite(join(home, 'store'))) return join(home, 'store');
  if (canWrite(lastResort()) && isOwn(lastResort())) return lastResort();
  throw new UsageError(`Pawl cannot write in ${repo.root} or in ${tmpdir()}. Make one of them writable.`);
}

const allStores = (repo: Repo): string[] => [mainStore(repo), ...homesOf(repo).map((home) => join(home, 'store'))];

function objectFolders(given: Nested): string[] {
  return [given.commonDir, ...allStores(given.outer ?? given)]
    .map((folder) => join(folder, 'objects'))
    .filter((folder) => existsSync(folder));
}

/** Removes what is in `folder` and was last written before `time`. */
export function removeOlder(folder: string, time: number, named = /./): void {
  for (const name of namesIn(folder).filter((each) => named.test(each))) {
    const path = join(folder, name);
    succeeds(() => lstatSync(path).mtimeMs < time && rmSync(path, { recursive: true }));
  }
}

export function forgetOldContent(repo: Repo, before: number): void {
  for (const store of allStores(repo)) {
    for (const name of namesIn(join(store, 'objects'))) removeOlder(join(store, 'objects', name), before);
    removeOlder(store, before, /^memo-/);
  }
}

/** Runs git on an empty index of its own. It can read the repository and every store, and writes only to a store. */
export function withStore<Result>(repo: Nested, use: (run: StoreGit, scratch: string) => Result): Result {
  const store = storeOf(repo);
  removeOlder(store, Date.now() - ABANDONED_AFTER_MS, /^scratch-/);
  mkdirSync(join(store, 'objects'), { recursive: true });
  const scratch = mkdtempSync(join(store, 'scratch-'));
  const env = {
    GIT_INDEX_FILE: join(scratch, 'index'),
    GIT_OBJECT_DIRECTORY: join(store, 'objects'),
    GIT_ALTERNATE_OBJECT_DIRECTORIES: objectFolders(repo)
      .map((folder) => JSON.stringify(folder))
      .join(delimiter),
    GIT_LFS_SKIP_SMUDGE: '1',
  };
  const config = [
    'core.safecrlf=false',
    'core.splitIndex=false',
    'core.ignoreStat=false',
    'core.bigFileThreshold=512m',
    `core.hooksPath=${scratch}`,
    `lfs.storage=${join(scratch, 'lfs')}`,
  ];
  const run: StoreGit = (args, paths = [], more = {}) =>
    git(repo.root, args, {
      ...more,
      env: { ...env, ...more.env },
      config: [...config, ...(more.config ?? [])],
      input: more.input ?? paths.map((path) => `${path}\0`).join(''),
    });
  try {
    return use(run, scratch);
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}

/** Fills the index of `withStore` from the real one. Returns the stamp of what it copied. */
export function copyIndex(repo: Repo, scratch: string): string {
  const [index, copy] = [join(repo.gitDir, 'index'), join(scratch, 'index')];
  const stat = statSync(index, { throwIfNoEntry: false });
  if (!stat) return '';
  writeFileSync(copy, readFileSync(index));
  // With a newer time, git would trust entries that were edited in the second they were staged.
  utimesSync(copy, stat.atime, stat.mtime);
  return stampOf(stat);
}

/** A value kept between processes. It lasts a week at most, so that the content which it names is renewed before it expires. */
export function memo<Value>(repo: Nested, name: string) {
  const checkout = repo.root.replace(/\W+/g, '-').slice(-100);
  const file = join(storeOf(repo), `memo-${name}-${checkout}`);
  const owner = `${repo.root} ${Math.floor(Date.now() / WEEK_MS)}`;
  return {
    read(): Value | undefined {
      let kept: { owner: string; value: Value } | undefined;
      if (existsSync(file)) succeeds(() => (kept = JSON.parse(readFileSync(file, 'utf8'))));
      return kept?.owner === owner ? kept.value : undefined;
    },
    write(value: Value): void {
      succeeds(() => {
        writeFileSync(`${file}.${process.pid}`, JSON.stringify({ owner, value }), { mode: 0o600 });
        renameSync(`${file}.${process.pid}`, file);
      });
    },
  };
}
