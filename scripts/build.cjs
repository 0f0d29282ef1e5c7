// Builds into a folder of its own and renames it, so that hooks starting together never load half a build.
const fs = require('node:fs');
const { join } = require('node:path');
const { notices } = require('./notices.cjs');

const root = join(__dirname, '..');
const dist = join(root, 'dist');
const out = join(root, `dist-${process.pid}`);

async function build() {
  process.chdir(root);
  const { bundle } = await import('./bundle.mjs');
  const inputs = await bundle(out);
  fs.writeFileSync(join(out, 'THIRD-PARTY-NOTICES.txt'), notices(root, inputs));
  fs.writeFileSync(join(out, 'catalog.json'), require(join(out, 'cli.cjs')).manual().catalogText(root));
  if (!process.argv.includes('--if-missing')) fs.rmSync(dist, { recursive: true, force: true });
  try {
    fs.renameSync(out, dist);
  } catch (error) {
    // Another first use finished the same build sooner.
    if (!fs.existsSync(dist)) throw error;
  }
}

build().finally(() => fs.rmSync(out, { recursive: true, force: true }));
