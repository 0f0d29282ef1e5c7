const { existsSync } = require('node:fs');
const { join } = require('node:path');

const root = join(__dirname, '..');

/** Loads a bundle, building first when the plugin was installed straight from git. Never installs packages. */
exports.launch = (bundle) => {
  const file = join(root, 'dist', `${bundle}.cjs`);
  if (!existsSync(file)) {
    if (!existsSync(join(root, 'node_modules/tsup'))) throw new Error(`Pawl is not built. Run \`npm ci\` in ${root}`);
    const build = [join(root, 'scripts/build.cjs'), '--if-missing'];
    const { status } = require('node:child_process').spawnSync(process.execPath, build, { stdio: ['ignore', 2, 2] });
    if (status !== 0) throw new Error(`Pawl's build failed. Run \`npm run build\` in ${root}`);
  }
  return require(file);
};
