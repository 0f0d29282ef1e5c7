import type { Folder } from './folder';

export type Job = 'test' | 'lint' | 'types';

/** A command, the folder it runs in, and the path of the file that it came from. */
export interface Found {
  readonly command: string;
  readonly folder: Folder;
  readonly source: string;
  /** Only the layout suggests it, so a task runner or CI knows better. */
  readonly guess?: boolean;
}

export interface Ecosystem {
  readonly name: string;
  readonly manifest: RegExp;
  /** The names of its source files. */
  readonly code: RegExp;
  /** The start of a command that runs its tests. */
  readonly runner: RegExp;
  /** The folder whose suite covers this one, such as a workspace's root. */
  owner?(folder: Folder): Folder | undefined;
  test(folder: Folder, manifest: string): Found | undefined;
  lint?(folder: Folder): Found | undefined;
  types?(folder: Folder): Found | undefined;
}

/** The command, if there is a file that calls for it. */
export const found = (folder: Folder, file: string | false | undefined, command: string): Found | undefined =>
  file ? { command, folder, source: folder.path(file) } : undefined;

/** A script that cannot fail, or npm's own stand-in for one, proves nothing. */
export const provesNothing = (command: string): boolean =>
  command.split(/&&|;/).every((part) => /^\s*(true|:|exit( \d+)?|echo\b.*|)\s*$/.test(part));

/** For `owner`: the highest, or the nearest, folder that has such a file. */
export const topmost = (name: RegExp) => (folder: Folder) => folder.upward().findLast((each) => each.find(name));
export const nearest = (name: RegExp) => (folder: Folder) => folder.upward().find((each) => each.find(name));
