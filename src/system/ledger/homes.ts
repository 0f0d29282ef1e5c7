import {
  appendFileSync,
  chmodSync,
  existsSync,
  linkSync,
  lstatSync,
  mkdirSync,
  mkdtempSync,
  rmdirSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import type { Repo } from '../../core/run/code';
import { pathWithin } from '../../lib/text/paths';
import { namesIn, readText, realPath, succeeds } from '../files';
import { findRepo } from '../git/repo';

// The record's home is `.pawl/runs` in the main checkout. A sandbox may let a command write only below a worktree or a
// subfolder, so the command makes a second home there. Hooks run outside the sandbox and hard-link the two: each ledger
// is then one file with two names, which needs no merging and outlives the worktree.

const homeIn = (folder: string): string => join(folder, '.pawl', 'runs');
export const mainHome = (repo: Repo): string => homeIn(repo.main);
const listFile = (repo: Repo): string => join(mainHome(repo), 'other-homes');

/** Only places in this repository are believed, since a clone could bring such a list with it. */
const listed = (repo: Repo): string[] =>
  (readText(listFile(repo)) ?? '')
    .split('\n')
    .filter((home) => home === homeIn(dirname(dirname(home))) && findRepo(home)?.commonDir === repo.commonDir);

/** Where a home could be for a command in `cwd`, from the top of the checkout down. */
function placesAbove(repo: Repo, cwd: string): string[] {
  const parts = pathWithin(repo.root, cwd)?.split('/').filter(Boolean) ?? [];
  return [repo.root, ...parts.map((_, n) => join(repo.root, ...parts.slice(0, n + 1)))].map(homeIn);
}

function ownFolder(repo: Repo): string {
  let cwd = repo.root;
  succeeds(() => (cwd = realPath(process.cwd())));
  return cwd;
}

/** Those that exist, the main one first. */
export const homesOf = (repo: Repo, cwd = ownFolder(repo)): string[] =>
  [...new Set([mainHome(repo), ...listed(repo), ...placesAbove(repo, cwd)])].filter((home) => existsSync(home));

const writable = new Set<string>();

/** Makes a private folder, and tries it: asking for permission does not show what a sandbox allows. */
export function canWrite(folder: string): boolean {
  if (writable.has(folder) && existsSync(folder)) return true;
  const can = succeeds(() => {
    mkdirSync(dirname(folder), { recursive: true });
    mkdirSync(folder, { recursive: true, mode: 0o700 });
    rmdirSync(mkdtempSync(join(folder, 'scratch-')));
  });
  if (can) writable.add(folder);
  return can;
}

const EXCLUDE = '**/.pawl/runs/';

/**
 * `git clean -fdx` and `git stash --all` leave a nested repository alone, so the main home is made to look like one.
 * It must be excluded first, or `git add -A` would fail on it. Where `.git` is read-only, the next hook does both.
 */
function shelter(repo: Repo): void {
  const [marker, exclude] = [join(mainHome(repo), '.git'), join(repo.commonDir, 'info', 'exclude')];
  if (!readText(exclude)?.includes(EXCLUDE)) {
    mkdirSync(dirname(exclude), { recursive: true });
    appendFileSync(exclude, `\n${EXCLUDE}\n`);
  }
  if (existsSync(join(marker, 'HEAD'))) return;
  chmodSync(mainHome(repo), 0o700);
  for (const name of ['objects', 'refs']) mkdirSync(join(marker, name), { recursive: true });
  writeFileSync(join(marker, 'HEAD'), 'ref: refs/heads/none\n');
}

/** The first home that this process may write in, made if need be. */
export function writableHome(repo: Repo): string | undefined {
  const home = [mainHome(repo), ...placesAbove(repo, ownFolder(repo))].find(canWrite);
  if (!home) return undefined;
  if (!existsSync(join(home, '.gitignore'))) writeFileSync(join(home, '.gitignore'), '*\n', { mode: 0o600 });
  if (home === mainHome(repo)) succeeds(() => shelter(repo));
  return home;
}

/** Gives every file below `from` a second name below `to`. Links cannot be hard between two disks. */
export function linkFiles(from: string, to: string): void {
  const stat = lstatSync(from, { throwIfNoEntry: false });
  if (stat?.isDirectory()) {
    mkdirSync(to, { recursive: true, mode: 0o700 });
    for (const name of namesIn(from)) if (!/lock|\.tmp$|^tmp_/.test(name)) linkFiles(join(from, name), join(to, name));
  } else if (stat?.isFile() && !existsSync(to) && !succeeds(() => linkSync(from, to)))
    succeeds(() => symlinkSync(from, to));
}

/** Notes the homes that sandboxed commands have made above `cwd`. Returns all but the main one. */
export function adoptHomes(repo: Repo, cwd: string): string[] {
  const homes = homesOf(repo, cwd);
  const others = homes.filter((home) => home !== mainHome(repo));
  // Every hook comes here, so the usual case must not try a write.
  const isInOrder = others.length === 0 && (homes.length === 0 || existsSync(join(mainHome(repo), '.git', 'HEAD')));
  if (isInOrder || writableHome(repo) !== mainHome(repo)) return [];
  if (`${others}` !== `${listed(repo)}`) writeFileSync(listFile(repo), others.join('\n'), { mode: 0o600 });
  return others;
}
