import { createRequire } from 'node:module';
import { join } from 'node:path';
import { buildSync } from 'esbuild';
import { PLUGIN } from './project.mjs';

/** A source file's exports, for a script that runs outside the test runner. It has no validators. */
export function fromSource(path) {
  const options = { bundle: true, platform: 'node', format: 'cjs', write: false, external: ['validators:*'] };
  const [{ text }] = buildSync({
    entryPoints: [join(PLUGIN, path)],
    mainFields: ['module', 'main'],
    ...options,
  }).outputFiles;
  const [module, file] = [{ exports: {} }, join(PLUGIN, 'dist/cli.cjs')];
  const load = (id) => (id.startsWith('validators:') ? {} : createRequire(file)(id));
  new Function('module', 'require', '__filename', '__dirname', text)(module, load, file, join(PLUGIN, 'dist'));
  return module.exports;
}
