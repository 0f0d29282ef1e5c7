import {
  copyFileSync,
  existsSync,
  lstatSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  realpathSync,
  rmSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, delimiter, dirname, join } from 'node:path';
import type { Mark, Repo } from '../../../../core/run/code';
import { digest } from '../../../../lib/text/digest';
import { namesIn, succeeds } from '../../../../system/files';
import { treeOf } from '../../../../system/git/changes';
import { exportMark } from '../../../../system/git/export';
import { fields, git } from '../../../../system/git/git';
import { findRepo } from '../../../../system/git/repo';
import type { NotCode } from '../../../../system/git/status';
import { removeOlder, withStore } from '../../../../system/git/store';
import type { Env } from '../../../../system/plugin/folders';
import { withRelease } from '../../../../system/process/signals';
import type { TestRun } from '../../runners/runner';
import { copyInto, type Ignored, ignoredIn, linkPackages } from './ignored';
import { runTests, type TestRequest } from './run-tests';

interface CopyOptions {
  readonly env: Env;
  readonly notCode: NotCode;
  /** Which ignored files and folders the copy gets beside installed packages. By default, all but built output. */
  readonly takes?: (entry: Ignored) => boolean;
  /** The mark is only a part of the code, so its copy is not worth keeping. */
  readonly isPart?: boolean;
  /** From `ignoredIn`, if that is already known. */
  readonly ignored?: readonly Ignored[];
}

export interface Copy {
  readonly root: string;
  readonly env: Env;
  /** Puts the code at a mark here, and removes what tests left. `from` gives some paths as they were at another mark. */
  reset(mark: Mark, from?: { readonly mark: Mark; readonly paths: readonly string[] }): void;
  /** `dir` is from the root. */
  runTests(request: Omit<TestRequest, 'root' | 'env'>): Promise<TestRun>;
}

const KEPT_MS = 3 * 24 * 60 * 60 * 1000;
/** A repository with a larger index keeps its copy, because updating one is much quicker than writing one. */
const LARGE_INDEX_BYTES = 200_000;
const BUILD_CACHES = ['.pawl-build', '.pawl-meson'];

const allHomes = (): string => join(realpathSync(tmpdir()), `pawl-copies-${process.getuid?.() ?? ''}`);
const homeOf = (repo: Repo): string => join(allHomes(), digest(repo.root).slice(0, 16));

const isLarge = (repo: Repo): boolean =>
  (statSync(join(repo.gitDir, 'index'), { throwIfNoEntry: false })?.size ?? 0) > LARGE_INDEX_BYTES;

export const isSlowToCopy = (repo: Repo): boolean => isLarge(repo) && !existsSync(homeOf(repo));

/** A folder that no other process is using. It is the same one each time where it can be, so compilers' caches stay warm. */
function claimHome(repo: Repo, mayKeep: boolean): { home: string; isKept: boolean } {
  const [all, home] = [allHomes(), homeOf(repo)];
  const lock = join(home, 'lock');
  const isKept =
    mayKeep &&
    succeeds(() => {
      mkdirSync(all, { recursive: true, mode: 0o700 });
      if (![lstatSync(all).uid, undefined].includes(process.getuid?.())) throw new Error("It is another user's.");
      removeOlder(all, Date.now() - KEPT_MS);
      mkdirSync(home, { recursive: true });
      if (existsSync(lock) && !succeeds(() => process.kill(Number(readFileSync(lock, 'utf8')), 0)))
        for (const name of namesIn(home)) rmSync(join(home, name), { recursive: true, force: true });
      writeFileSync(lock, String(process.pid), { flag: 'wx' });
    });
  return isKept ? { home, isKept } : { home: mkdtempSync(join(dirname(all), 'pawl-copy-')), isKept };
}

/** Never follows a link out of the copy, which would lead to the user's files. */
const removeFrom = (root: string, path: string): boolean =>
  succeeds(
    () =>
      realpathSync(dirname(join(root, path))) === dirname(join(root, path)) &&
      rmSync(join(root, path), { recursive: true }),
  );

function checkOut(repo: Repo, mark: Mark, notCode: NotCode, root: string, keep: readonly string[]): void {
  const env = { GIT_INDEX_FILE: `${root}.index`, GIT_DIR: repo.gitDir, GIT_WORK_TREE: root };
  const config = [
    'core.sparseCheckout=false',
    'core.fsmonitor=false',
    'core.untrackedCache=false',
    'checkout.workers=0',
  ];
  const apart = withStore(repo, (run) => {
    const inCopy = (...args: string[]) => run(['-C', root, ...args], [], { env, config, timeout: 600_000 });
    inCopy('read-tree', '--reset', '-u', '--no-recurse-submodules', treeOf(repo, run, mark, notCode));
    inCopy('clean', '-ffdxq', ...keep.map((path) => `--exclude=${path}`));
    const staged = inCopy('ls-files', '-z', '--stage');
    const nested = staged.match(/(?<=(^|\0)160000 \w+ 0\t)[^\0]+/g) ?? [];
    const inLfs = staged.includes('.gitattributes') ? fields(inCopy('ls-files', '-z', '--', ':(attr:filter=lfs)')) : [];
    return [...nested, ...inLfs];
  });
  for (const path of apart) removeFrom(root, path);
  if (apart[0]) for (const path of exportMark(repo, mark, root, notCode, apart)) copyInto(root, repo.root, path);
  if (notCode.pathspecs[0])
    for (const path of fields(git(repo.root, ['ls-files', '-z', '--', ...notCode.pathspecs])))
      copyInto(root, repo.root, path);
}

/** The code at a mark with just some entries of its tree, which is much quicker to write in a large repository. */
export const partOf = (
  repo: Repo,
  mark: Mark,
  notCode: NotCode,
  paths: readonly string[],
  pick = (all: string[]) => all,
) =>
  withStore(repo, (run): Mark => {
    const entries = run([
      '--literal-pathspecs',
      'ls-tree',
      '-r',
      '-z',
      treeOf(repo, run, mark, notCode),
      '--',
      ...paths,
    ]);
    run(['update-index', '--add', '-z', '--index-info'], pick(fields(entries)));
    return { head: mark.head, tree: run(['write-tree', '--missing-ok']).trim(), dirty: {} };
  });

/** A mark that is quick to read these paths from. */
function cutDown(repo: Repo, { mark, paths }: { mark: Mark; paths: readonly string[] }, notCode: NotCode): Mark {
  const isOwn = (path: string): boolean => findRepo(join(repo.root, path))?.root === repo.root;
  return isLarge(repo) && paths.length <= 100 && paths.every(isOwn)
    ? { ...mark, tree: partOf(repo, mark, notCode, paths).tree }
    : mark;
}

/** Tests and build tools ask git for the project's root, files and history. What they write stays in the copy. */
function addRepository(repo: Repo, { head }: Mark, root: string): void {
  const folder = join(root, '.git');
  rmSync(folder, { recursive: true, force: true });
  if (head.length !== 40) return;
  for (const each of ['objects/info', 'refs']) mkdirSync(join(folder, each), { recursive: true });
  writeFileSync(join(folder, 'HEAD'), `${head}\n`);
  writeFileSync(join(folder, 'objects/info/alternates'), `${join(repo.commonDir, 'objects')}\n`);
  copyFileSync(`${root}.index`, join(folder, 'index'));
  for (const name of ['shallow', 'packed-refs'])
    succeeds(() => copyFileSync(join(repo.commonDir, name), join(folder, name)));
}

/** Points every tool at the copy, and keeps each from installing the copy into the user's environment. */
function envFor(repo: Repo, root: string, home: string, env: Env): Env {
  const { GIT_DIR, GIT_WORK_TREE, GIT_INDEX_FILE, ...rest } = env;
  return {
    ...rest,
    ...(env.NODE_PATH && { NODE_PATH: env.NODE_PATH.replaceAll(repo.root, root) }),
    PAWL_REDIRECT: [root, repo.root, repo.main].join(delimiter),
    PYTHONDONTWRITEBYTECODE: '1',
    UV_NO_SYNC: '1',
    CARGO_TARGET_DIR: join(home, 'target'),
    pnpm_config_verify_deps_before_run: 'false',
  };
}

/** Gives `use` a runnable copy of the code at a mark, outside the project. */
export async function withCopy<Result>(
  repo: Repo,
  mark: Mark,
  options: CopyOptions,
  use: (copy: Copy) => Promise<Result>,
): Promise<Result> {
  const { notCode, takes = ({ kind }) => kind === 'local', ignored = ignoredIn(repo) } = options;
  const { home, isKept } = claimHome(repo, !options.isPart);
  // Some tools take the project's name from its folder.
  const root = join(home, 'code', basename(repo.root));
  const env = envFor(repo, root, home, options.env);
  const packages = ignored.flatMap(({ kind, path }) => (kind === 'packages' ? [path] : []));
  let keep: string[] = [];
  const copy: Copy = {
    root,
    env,
    reset(at, from) {
      checkOut(repo, at, notCode, root, keep);
      addRepository(repo, at, root);
      for (const path of from?.paths ?? []) removeFrom(root, path);
      if (from?.paths[0]) exportMark(repo, cutDown(repo, from, notCode), root, notCode, from.paths);
      if (!keep[0]) for (const path of packages) linkPackages(root, repo.root, path);
      keep = [...BUILD_CACHES, ...packages.map((path) => `/${path.replace(/[*?[\\]/g, '\\$&')}`)];
      for (const { files } of ignored.filter(takes)) for (const [path] of files) copyInto(root, repo.root, path);
    },
    runTests: (request) => runTests({ ...request, command: request.command.replaceAll(repo.root, root), root, env }),
  };
  const release = (): void => {
    const isWorthKeeping = isKept && (isLarge(repo) || existsSync(join(home, 'target')));
    // Local settings may hold secrets, so they never stay behind.
    const gone = isWorthKeeping ? [...ignored.map(({ path }) => join(root, path)), join(home, 'lock')] : [home];
    for (const path of gone) removeFrom(dirname(path), basename(path));
  };
  return withRelease({ release }, async () => {
    mkdirSync(root, { recursive: true });
    // Node also looks for packages in the folders above a project.
    const above = join(dirname(repo.root === repo.main ? repo.root : join(repo.main, '_')), 'node_modules');
    if (existsSync(above)) succeeds(() => symlinkSync(above, join(home, 'node_modules'), 'junction'));
    copy.reset(mark);
    return use(copy);
  });
}
