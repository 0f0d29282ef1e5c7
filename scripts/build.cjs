// Builds into a folder of its own and renames it, so that hooks starting together never load half a build.
const { execFileSync } = require('node:child_process');
const fs = require('node:fs');
const { join } = require('node:path');
const { notices } = require('./notices.cjs');

const root = join(__dirname, '..');
const dist = join(root, 'dist');
const out = join(root, `dist-${process.pid}`);

try {
  const tsup = join(root, 'node_modules/tsup/dist/cli-default.js');
  execFileSync(process.execPath, [tsup, '--out-dir', out], { cwd: root, stdio: ['ignore', 2, 2] });
  const metafile = join(out, 'metafile-cjs.json');
  fs.writeFileSync(join(out, 'THIRD-PARTY-NOTICES.txt'), notices(root, Object.keys(require(metafile).inputs)));
  fs.rmSync(metafile);
  fs.writeFileSync(join(out, 'catalog.json'), require(join(out, 'content.cjs')).catalogText(root));
  if (!process.argv.includes('--if-missing')) fs.rmSync(dist, { recursive: true, force: true });
  try {
    fs.renameSync(out, dist);
  } catch (error) {
    // Another first use finished the same build sooner.
    if (!fs.existsSync(dist)) throw error;
  }
} finally {
  fs.rmSync(out, { recursive: true, force: true });
}
