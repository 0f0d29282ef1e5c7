import { cpSync, existsSync, mkdirSync, renameSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import type { Repo } from '../../core/run/code';
import { shellWord } from '../../lib/text/quote';
import { canWrite } from '../ledger/homes';
import { onDisk } from './git';
import { mainStore } from './store';

/** Files that Pawl took out of a checkout and could not prove its own. No test runner or `git clean` looks here. */
export const asideHome = (repo: Repo): string => join(mainStore(repo), 'set-aside');

/** A path in `folder` that nothing has yet. */
export function unusedPath(folder: string, stem: string, ending = ''): string {
  let path = join(folder, stem + ending);
  for (let n = 2; existsSync(path); n++) path = join(folder, `${stem}.${n}${ending}`);
  return path;
}

/** Where to set files aside. `otherwise` serves where a sandbox closes git's folder. */
export const asideFolder = (repo: Repo, name: string, otherwise: string): string =>
  unusedPath(canWrite(asideHome(repo)) ? asideHome(repo) : otherwise, name);

export function moveAside(root: string, path: string, folder: string): void {
  mkdirSync(onDisk(folder, dirname(path)), { recursive: true });
  try {
    renameSync(onDisk(root, path), onDisk(folder, path));
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'EXDEV') throw error;
    cpSync(join(root, path), join(folder, path), { recursive: true, verbatimSymlinks: true, preserveTimestamps: true });
    rmSync(join(root, path), { recursive: true });
  }
}

/** The command that copies back what was set aside, and overwrites nothing. */
export const bringBack = (folder: string, to: string): string =>
  `\`cp -Rpn ${shellWord(`${folder}/.`)} ${shellWord(to)}\``;
