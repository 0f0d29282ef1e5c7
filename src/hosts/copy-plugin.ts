import { join } from 'node:path';
import fs from 'fs-extra';
import { pluginRoot } from '../system/plugin/folders';

/** What `npm pack` ships: everything that the plugin needs to run, and no source or packages. */
function shippedFiles(root: string): string[] {
  const { files }: { files: string[] } = fs.readJsonSync(join(pluginRoot, 'package.json'));
  const walk = (path: string): string[] => {
    const stat = fs.statSync(join(root, path), { throwIfNoEntry: false });
    return !stat || files.includes(`!${path.replaceAll('\\', '/')}`)
      ? []
      : stat.isDirectory()
        ? fs
            .readdirSync(join(root, path))
            .sort()
            .flatMap((name) => walk(join(path, name)))
        : [path];
  };
  return [...files, 'package.json', 'README.md', 'LICENSE'].flatMap(walk);
}

/** Puts a copy of the built plugin at `target`, which outlives the folder it came from. Returns whether anything changed. */
export function copyPlugin(target: string): boolean {
  const files = shippedFiles(pluginRoot);
  const same = (path: string): boolean =>
    fs.readFileSync(join(pluginRoot, path)).equals(fs.readFileSync(join(target, path)));
  if (shippedFiles(target).join() === files.join() && files.every(same)) return false;
  const staging = `${target}.${process.pid}.tmp`;
  try {
    for (const path of files) fs.copySync(join(pluginRoot, path), join(staging, path));
    fs.moveSync(staging, target, { overwrite: true });
  } finally {
    fs.removeSync(staging);
  }
  return true;
}
