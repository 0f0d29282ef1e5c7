import { createHash } from 'node:crypto';
import { dirname, join } from 'node:path';
import fs from 'fs-extra';
import { orElse } from '../lib/problem/errors';
import { pathWithin } from '../lib/text/paths';
import { isFile, replaceFile } from '../system/files';
import { pluginRoot } from '../system/plugin/folders';

/** Lists what Pawl put in a copy, with digests. Whatever else is there is the user's. */
const RECEIPT = '.installed.json';

type Receipt = Readonly<Record<string, string>>;

const digestOf = (file: string): string | undefined =>
  isFile(file) ? createHash('sha256').update(fs.readFileSync(file)).digest('hex') : undefined;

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

const receiptFor = (root: string, paths: readonly string[]): Receipt =>
  Object.fromEntries(paths.map((path) => [path, digestOf(join(root, path)) ?? '']));

/** In a copy with no receipt, Pawl's files are the bundles and those that it ships. */
function receiptOf(target: string): Receipt {
  const stored = orElse((): Receipt | undefined => fs.readJsonSync(join(target, RECEIPT)), undefined);
  const isOwn = (path: string): boolean => path.startsWith('dist/') || isFile(join(pluginRoot, path));
  return stored ?? receiptFor(target, shippedFiles(target).filter(isOwn));
}

function removeWithEmptyFolders(file: string, top: string): void {
  fs.removeSync(file);
  const folder = dirname(file);
  if (file !== top && fs.existsSync(folder) && fs.readdirSync(folder).length === 0) removeWithEmptyFolders(folder, top);
}

/** Removes Pawl's files that are not in `kept`, unless the user has changed them. */
function removeOwn(target: string, receipt: Receipt, kept: Receipt): void {
  removeWithEmptyFolders(join(target, 'dist/.cache'), target);
  for (const [path, made] of Object.entries(receipt)) {
    const file = join(target, path);
    if (!kept[path] && pathWithin(target, file) && digestOf(file) === made) removeWithEmptyFolders(file, target);
  }
}

/**
 * Puts a copy of the built plugin at `target`, which outlives the folder it came from. Returns whether anything changed.
 * The user's own files stay. One that is in the way is kept as `NAME.yours`, and `note` is told.
 */
export function copyPlugin(target: string, note?: (line: string) => void): boolean {
  const [before, now] = [receiptOf(target), receiptFor(pluginRoot, shippedFiles(pluginRoot))];
  const stale = Object.keys(now).filter((path) => digestOf(join(target, path)) !== now[path]);
  if (stale.length === 0 && Object.keys(before).every((path) => now[path])) return false;
  removeOwn(target, before, now);
  for (const path of stale) {
    const [from, to] = [join(pluginRoot, path), join(target, path)];
    if (isFile(to) && digestOf(to) !== before[path]) {
      const aside = fs.existsSync(`${to}.yours`) ? `${to}.${Date.now()}.yours` : `${to}.yours`;
      fs.copySync(to, aside);
      note?.(`Your version of ${path} is kept as ${aside}.`);
    }
    replaceFile(to, fs.readFileSync(from));
    fs.chmodSync(to, fs.statSync(from).mode);
  }
  fs.writeJsonSync(join(target, RECEIPT), now);
  return true;
}

/** Removes what `copyPlugin` put at `target`. Returns a sentence about the user's own files there, or nothing. */
export function removePlugin(target: string): string {
  const receipt = receiptOf(target);
  fs.removeSync(join(target, RECEIPT));
  removeOwn(target, receipt, {});
  return fs.existsSync(target) ? ` Your own files are still in ${target}.` : '';
}
