import { copyFileSync, mkdirSync } from 'node:fs';
import { basename, dirname, isAbsolute, join } from 'node:path';
import type { Repo } from '../../../core/run/code';
import { isOpen } from '../../../core/run/fold';
import { documentDigest } from '../../../core/run/step-document';
import { fewOf } from '../../../lib/text/excerpt';
import { shellWord } from '../../../lib/text/quote';
import { isFile, readBytes, replaceFile, rewriteFile, succeeds } from '../../../system/files';
import { fields, git, literal, tryGit } from '../../../system/git/git';
import { asideFolder } from '../../../system/git/set-aside';
import { noteOrigin, originOf, uncommittedPaths } from '../../../system/git/worktrees';
import type { Workspace } from '../../../system/workspace/workspace';

// The worktree's copy of a plan is the one that counts. What the user saves in the original is merged into it.

const digestOf = (bytes: Buffer | undefined): string => documentDigest(new TextDecoder().decode(bytes));
/** The original as it was when it was last taken in. */
const lastSeen = ({ gitDir }: Repo, path: string): string => join(gitDir, 'pawl-originals', path);

function looseIn(root: string, pathspecs: readonly string[]): string[] {
  const ignored = git(root, ['ls-files', '-z', '--others', '--ignored', '--exclude-standard', '--', ...pathspecs]);
  return [...uncommittedPaths(root, pathspecs), ...fields(ignored)].filter((path) => isFile(join(root, path)));
}

function noteCarried(repo: Repo, path: string, bytes: Buffer): void {
  const origin = originOf(repo);
  replaceFile(lastSeen(repo, path), bytes);
  if (origin) noteOrigin(repo, { ...origin, carried: { ...origin.carried, [path]: digestOf(bytes) } });
}

/** Copies uncommitted or ignored plans and specs into a worktree, and notes that they are copies. Returns their paths. */
export function carryDocuments(from: string, to: Repo, pathspecs: readonly string[]): string[] {
  const paths = pathspecs.length > 0 ? looseIn(from, pathspecs) : [];
  for (const path of paths) {
    mkdirSync(dirname(join(to.root, path)), { recursive: true });
    copyFileSync(join(from, path), join(to.root, path));
    succeeds(() => noteCarried(to, path, readBytes(join(to.root, path)) ?? Buffer.of()));
  }
  return paths;
}

function takeInEdits(repo: Repo, from: string, path: string): boolean {
  const [original, seen, copy] = [readBytes(join(from, path)), lastSeen(repo, path), join(repo.root, path)];
  if (!original || !isFile(copy)) return false;
  if (!isFile(seen)) replaceFile(seen, tryGit(from, ['show', `HEAD:${path}`]).out || original);
  const before = readBytes(seen);
  // An original that changed by a checkout or a stash was not edited.
  if (before?.equals(original) || looseIn(from, [literal(path)]).length === 0) return false;
  rewriteFile(copy, repo.gitDir, (bytes) => {
    const onClash = digestOf(bytes) === digestOf(before) ? '--ours' : '--union';
    const { ok, out } = tryGit(from, ['merge-file', '-p', onClash, join(from, path), seen, copy]);
    if (!ok) throw new Error(`${path} is not text.`);
    return Buffer.from(out);
  });
  noteCarried(repo, path, original);
  return true;
}

/** Brings the user's edits to the originals into the worktree of the open run. */
export function followOriginals(workspace: Workspace): void {
  const facts = workspace.facts();
  const run = facts.run();
  const repo = run && isOpen(run) && !run.start.parent ? facts.workRepo() : undefined;
  const origin = repo && repo.root !== repo.main ? originOf(repo) : undefined;
  if (!run || !repo || !origin) return;
  const { kind, name } = run.start.source;
  const paths = new Set([...Object.keys(origin.carried), ...(kind === 'plan' && !isAbsolute(name) ? [name] : [])]);
  let changed = false;
  for (const path of paths) succeeds(() => (changed = takeInEdits(repo, origin.from, path) || changed));
  if (changed) workspace.refresh();
}

/** Returns what a hook said if it refused. The documents then stay as they were, uncommitted. */
export function commitDocuments(root: string, paths: readonly string[], subject: string): string | undefined {
  if (paths.length === 0) return undefined;
  const untracked = fields(git(root, ['ls-files', '-z', '--others', '--', ...paths.map(literal)]));
  if (untracked.length > 0) git(root, ['add', '--intent-to-add', '--', ...untracked.map(literal)]);
  const { ok, out, error } = tryGit(root, ['commit', '-qm', subject, '--', ...paths.map(literal)], {
    timeout: 600_000,
  });
  if (!ok && untracked.length > 0) tryGit(root, ['reset', '-q', '--', ...untracked.map(literal)]);
  return ok ? undefined : `${error}\n${out}`.trim();
}

/** The carried documents whose originals the user has not edited since they were last taken in. */
function followed(repo: Repo): string[] {
  const origin = originOf(repo);
  return Object.entries(origin?.carried ?? {}).flatMap(([path, digest]) =>
    origin && digestOf(readBytes(join(origin.from, path))) === digest ? [path] : [],
  );
}

/** Gives the originals the ticks of their copies, which no commit may bring. */
export function returnTicks(repo: Repo): void {
  const from = originOf(repo)?.from ?? '';
  const paths = followed(repo);
  for (const path of paths.length > 0 ? looseIn(from, paths.map(literal)) : []) {
    const copy = readBytes(join(repo.root, path));
    rewriteFile(join(from, path), repo.gitDir, (bytes) => (copy && digestOf(copy) === digestOf(bytes) ? copy : bytes));
  }
}

/**
 * An uncommitted original would block the merge that brings its copy, so it is made the same and staged. One that says
 * something else is first copied aside. Returns a way to put them back.
 */
export function makeWayFor(repo: Repo, holder: string, result: string): { restore?: () => void; said?: string } {
  const own = originOf(repo)?.from === holder ? followed(repo).map(literal) : [];
  if (own.length === 0) return {};
  const arriving = new Set(fields(git(holder, ['diff', '--name-only', '-z', '--diff-filter=AM', 'HEAD', result])));
  const paths = looseIn(holder, own).filter((path) => arriving.has(path));
  if (paths.length === 0) return {};
  const aside = asideFolder(repo, `${basename(repo.root)}-originals`, repo.gitDir);
  const staged = git(holder, ['ls-files', '-z', '--stage', '--', ...paths.map(literal)]);
  const swaps = paths.map((path) => ({
    path,
    before: readBytes(join(holder, path)) ?? Buffer.of(),
    after: Buffer.from(git(holder, ['cat-file', '--filters', `${result}:${path}`])),
  }));
  const swap = (path: string, from: Buffer, to: Buffer): void =>
    rewriteFile(join(holder, path), repo.gitDir, (bytes) => (bytes.equals(from) ? to : bytes));
  for (const { path, before, after } of swaps) {
    if (digestOf(before) !== digestOf(after)) replaceFile(join(aside, path), before);
    swap(path, before, after);
  }
  git(holder, ['add', '-f', '--', ...paths.map(literal)]);
  const restore = (): void => {
    for (const { path, before, after } of swaps) swap(path, after, before);
    tryGit(holder, ['update-index', '--force-remove', '--', ...paths]);
    if (staged) tryGit(holder, ['update-index', '-z', '--index-info'], { input: staged });
  };
  const changed = swaps.flatMap(({ path }) => (isFile(join(aside, path)) ? [path] : []));
  const back = `cp -Rp ${shellWord(`${aside}/.`)} ${shellWord(holder)}`;
  return {
    restore,
    ...(changed.length > 0 && {
      said: `The merge replaced the uncommitted ${fewOf(changed)} with the branch's later version. Only if the user wants the earlier one back: \`${back}\`.`,
    }),
  };
}
