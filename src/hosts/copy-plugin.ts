import { createHash } from 'node:crypto';
import { dirname, join } from 'node:path';
import fs from 'fs-extra';
import { orElse } from '../lib/problem';
import { pathWithin } from '../lib/text/paths';
import { isFile, replaceFile } from '../system/files';
import { pluginRoot } from '../system/plugin/folders';

/** Lists what Pawl put in a folder, with digests. Whatever else is there is the user's. */
const RECEIPT = '.installed.json';

type Receipt = Readonly<Record<string, string>>;
type Contents = ReadonlyMap<string, string | Buffer>;
type Note = (line: string) => void;

const digestOf = (content: string | Buffer): string => createHash('sha256').update(content).digest('hex');
const digestAt = (file: string): string | undefined => (isFile(file) ? digestOf(fs.readFileSync(file)) : undefined);

export const receiptIn = (folder: string): Receipt | undefined =>
  orElse(() => fs.readJsonSync(join(folder, RECEIPT)), undefined);

function removeWithEmptyFolders(file: string, top: string): void {
  fs.removeSync(file);
  const folder = dirname(file);
  if (file !== top && fs.existsSync(folder) && fs.readdirSync(folder).length === 0) removeWithEmptyFolders(folder, top);
}

/** Removes Pawl's files that are not to be `kept`, unless the user has changed them. */
function removeOwn(target: string, receipt: Receipt, kept?: Contents): void {
  removeWithEmptyFolders(join(target, 'dist/.cache'), target);
  for (const [path, made] of Object.entries(receipt)) {
    const file = join(target, path);
    if (!kept?.has(path) && pathWithin(target, file) && digestAt(file) === made) removeWithEmptyFolders(file, target);
  }
}

/**
 * Makes `files` Pawl's files in `target`, and returns whether anything changed. The user's own files stay. One that is
 * in the way is kept as `NAME.yours`, and `note` is told.
 */
export function placeFiles(target: string, files: Contents, note: Note, before = receiptIn(target) ?? {}): boolean {
  const stale = [...files].filter(([path, content]) => digestAt(join(target, path)) !== digestOf(content));
  if (stale.length === 0 && Object.keys(before).every((path) => files.has(path))) return false;
  removeOwn(target, before, files);
  for (const [path, content] of stale) {
    const file = join(target, path);
    if (isFile(file) && digestAt(file) !== before[path]) {
      const aside = fs.existsSync(`${file}.yours`) ? `${file}.${Date.now()}.yours` : `${file}.yours`;
      fs.copySync(file, aside);
      note(`Your version of ${path} is kept as ${aside}.`);
    }
    replaceFile(file, content);
  }
  const receipt = Object.fromEntries([...files].map(([path, content]) => [path, digestOf(content)]));
  fs.writeJsonSync(join(target, RECEIPT), receipt);
  return true;
}

/** Removes what `placeFiles` put in `target`. Returns a sentence about the user's own files there, or nothing. */
export function removeFiles(target: string, receipt: Receipt): string {
  fs.removeSync(join(target, RECEIPT));
  removeOwn(target, receipt);
  return fs.existsSync(target) ? ` Your own files are still in ${target}.` : '';
}

/** What `npm pack` ships: everything that the plugin needs to run, and no source or packages. */
function shippedFiles(root: string): string[] {
  const { files }: { files: string[] } = fs.readJsonSync(join(pluginRoot, 'package.json'));
  const walk = (path: string): string[] => {
    const stat = fs.statSync(join(root, path), { throwIfNoEntry: false });
    if (!stat || files.includes(`!${path}`)) return [];
    return stat.isDirectory() ? fs.readdirSync(join(root, path)).flatMap((name) => walk(`${path}/${name}`)) : [path];
  };
  return [...files, 'package.json', 'README.md', 'LICENSE'].flatMap(walk);
}

/** In a copy with no receipt, Pawl's files are the bundles and those that it ships. */
function receiptOfCopy(target: string): Receipt {
  const stored = receiptIn(target);
  if (stored) return stored;
  const own = shippedFiles(target).filter((path) => path.startsWith('dist/') || isFile(join(pluginRoot, path)));
  return Object.fromEntries(own.map((path) => [path, digestAt(join(target, path)) ?? '']));
}

/** Puts a copy of the built plugin at `target`, which outlives the folder it came from. */
export function copyPlugin(target: string, note: Note): boolean {
  const files = new Map(shippedFiles(pluginRoot).map((path) => [path, fs.readFileSync(join(pluginRoot, path))]));
  if (!placeFiles(target, files, note, receiptOfCopy(target))) return false;
  for (const path of files.keys()) fs.chmodSync(join(target, path), fs.statSync(join(pluginRoot, path)).mode);
  return true;
}

export const removePlugin = (target: string): string => removeFiles(target, receiptOfCopy(target));
