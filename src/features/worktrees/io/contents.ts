import {
  existsSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmdirSync,
  rmSync,
  unlinkSync,
  writeFileSync,
} from 'node:fs';
import { basename, dirname, join } from 'node:path';
import type { Repo } from '../../../core/run/code';
import { documentDigest } from '../../../core/run/step-document';
import { looksSecret } from '../../../lib/file-kinds';
import { orElse } from '../../../lib/problem';
import { fewOf } from '../../../lib/text/excerpt';
import { pathWithin } from '../../../lib/text/paths';
import { namesIn, readBytes, readText, succeeds } from '../../../system/files';
import { TOOL_CACHE, untouched } from '../../../system/git/byproducts';
import { fields, git, onDisk, statOf, tryGit } from '../../../system/git/git';
import { asideFolder, bringBack, unusedPath } from '../../../system/git/set-aside';
import { originOf } from '../../../system/git/worktrees';
import { SLOW_GIT } from './create';
import { besideProject } from './placement';
import { kilobytesOf } from './usage';

const LARGE_MEGABYTES = 10;

/** Every file and link below `folder`, as paths from `root`. No link is followed. */
const filesBelow = (root: string, folder: string): string[] =>
  orElse(() => readdirSync(join(root, folder), { withFileTypes: true }), []).flatMap((entry) =>
    entry.isDirectory() ? filesBelow(root, join(folder, entry.name)) : [join(folder, entry.name)],
  );

function stampAt(root: string, path: string): string {
  const stat = statOf(root, path);
  return stat ? `${stat.ino} ${stat.size} ${stat.mtimeMs}` : '';
}

const installedFile = ({ gitDir }: Repo): string => join(gitDir, 'pawl-installed.json');
const installedIn = (repo: Repo): [path: string, stamp: string][] =>
  orElse(() => JSON.parse(readFileSync(installedFile(repo), 'utf8')), []);

/** Lists each file of a folder that Pawl has just had an installer make. That list is the proof for deleting them. */
export function noteInstalled(repo: Repo, folder: string): void {
  const files = filesBelow(repo.root, folder).map((path) => [path, stampAt(repo.root, path)]);
  writeFileSync(installedFile(repo), JSON.stringify([...installedIn(repo), ...files]));
}

const isSameFile = (one: string, other: string, path: string): boolean =>
  orElse(() => readBytes(join(one, path))?.equals(readFileSync(join(other, path))) ?? false, false);

/** What git says of the checkout's files, which may have been moved to `at`. */
function survey(repo: Repo, at = repo.root) {
  const options = { ...SLOW_GIT, env: { GIT_DIR: repo.gitDir, GIT_WORK_TREE: at }, config: ['core.fsmonitor=false'] };
  const ask = (...args: string[]): string[] => fields(git(at, [...args, '-z'], options));
  const status = ask('status', '--porcelain', '--no-renames', '-uall', '--ignored=matching');
  const listed = (kind: RegExp): string[] => status.flatMap((line) => (kind.test(line) ? [line.slice(3)] : []));
  const tracked = ask('ls-files', '-v');
  // `git status` does not show an edit to a file that is marked assume-unchanged or skip-worktree.
  const hidden = tracked.flatMap((line) => (/^[a-zS]/.test(line) && statOf(at, line.slice(2)) ? [line.slice(2)] : []));
  const edited = new Set([...listed(/^[^?!]/), ...hidden]);
  const clean = tracked.map((line) => line.slice(2)).filter((path) => !edited.has(path));
  return { clean, edited: [...edited], untracked: listed(/^\?/), ignored: listed(/^!/) };
}

/** What looks like work in progress, and so keeps a worktree where it is. Nothing here decides what is deleted. */
export function unsavedIn(repo: Repo, checksWrote: Iterable<string> = []) {
  const { edited, untracked, ignored } = survey(repo);
  const origin = originOf(repo);
  const byproducts = new Set([...untouched(repo.root, origin?.byproducts ?? []), ...checksWrote]);
  const installed = new Set(installedIn(repo).map(([path]) => path));
  const digestIn = (root: string, path: string): string => documentDigest(readText(join(root, path)) ?? '');
  const isCopy = (path: string): boolean =>
    origin !== undefined &&
    Object.hasOwn(origin.carried, path) &&
    digestIn(repo.root, path) === digestIn(origin.from, path);
  return {
    edited: edited.filter((path) => !isCopy(path)),
    untracked: untracked.filter(
      (path) => !byproducts.has(path) && !installed.has(path) && !TOOL_CACHE.test(path) && !isCopy(path),
    ),
    ignored: ignored.filter((path) => looksSecret(path) && !isSameFile(repo.root, repo.main, path)),
  };
}

/** Leaves the folder that a shell is in, and those above it: a host takes a vanished folder for a failed command. */
export function removeEmptyFolders(folder: string, inUse: readonly string[]): void {
  for (const entry of orElse(() => readdirSync(folder, { withFileTypes: true }), []))
    if (entry.isDirectory()) removeEmptyFolders(join(folder, entry.name), inUse);
  if (!inUse.includes(folder)) succeeds(() => rmdirSync(folder));
}

/** `src/__pycache__` and not `src`, which would read as if the source were lost. */
function narrowest(aside: string, path: string): string {
  const [only, ...others] = statOf(aside, path)?.isDirectory() ? namesIn(join(aside, path)) : [];
  return only && others.length === 0 ? narrowest(aside, `${path}/${only}`) : path;
}

function moveWhole(repo: Repo): string {
  const name = basename(repo.root);
  const beside = unusedPath(dirname(repo.root), `.${name}.set-aside`);
  const aside = asideFolder(repo, name, dirname(repo.root));
  if (succeeds(() => renameSync(repo.root, aside))) return aside;
  renameSync(repo.root, beside);
  return beside;
}

/**
 * Removes a worktree, and deletes only files that git holds, that Pawl installed or that it copied there. The folder is
 * moved first and in one step, so neither a late save nor a kill can lose a file. Returns what to say of the rest.
 */
export function removeWorktree(repo: Repo): string {
  if (repo.gitDir === repo.commonDir) throw new Error(`${repo.root} is no linked worktree.`);
  const inner = orElse(() => pathWithin(repo.root, process.cwd()), undefined);
  if (inner !== undefined) process.chdir(repo.main);
  const origin = originOf(repo);
  const aside = moveWhole(repo);
  if (dirname(repo.root) === besideProject(repo)) succeeds(() => rmdirSync(besideProject(repo)));
  const clean = orElse(() => survey(repo, aside).clean, []);
  const installed = installedIn(repo).flatMap(([path, stamp]) => (stampAt(aside, path) === stamp ? [path] : []));
  const copies = Object.keys(origin?.carried ?? {}).filter((path) => origin && isSameFile(aside, origin.from, path));
  unlinkSync(join(aside, '.git'));
  rmSync(repo.gitDir, { recursive: true });
  for (const path of [...clean, ...installed, ...copies]) succeeds(() => unlinkSync(onDisk(aside, path)));
  removeEmptyFolders(aside, inner === undefined ? [] : [join(aside, inner)]);
  const rest = namesIn(aside).filter((name) => !statOf(aside, name)?.isDirectory() || filesBelow(aside, name)[0]);
  if (rest.length === 0) return '';
  const megabytes = Math.round((kilobytesOf(aside) ?? 0) / 1024);
  const size = megabytes >= LARGE_MEGABYTES ? ` That folder takes ${megabytes} MB until the user deletes it.` : '';
  const names = rest.map((name) => narrowest(aside, name));
  return ` Set aside ${fewOf(names, 5)}, which git does not hold: ${bringBack(aside, repo.root)}.${size}`;
}

/** Why git's own record of the worktree cannot go. */
export function heldByGit(repo: Repo): string | undefined {
  if (existsSync(join(repo.gitDir, 'locked'))) return 'locked';
  if (existsSync(join(repo.gitDir, 'modules'))) return 'its submodules may hold commits of their own';
  const inside = tryGit(repo.main, ['worktree', 'list', '--porcelain', '-z']).out.includes(`worktree ${repo.root}/`);
  return inside ? 'another worktree is inside it' : undefined;
}

/** Why a worktree whose work has ended must stay. */
export function whyKept(repo: Repo, checksWrote: Iterable<string>): string | undefined {
  if (!originOf(repo)) return 'Pawl did not make it';
  const unsaved = Object.values(unsavedIn(repo, checksWrote)).flat();
  return unsaved.length > 0 ? `it holds uncommitted files: ${fewOf(unsaved, 5)}` : heldByGit(repo);
}
