// npm runs this when it installs Pawl from a git URL, which holds no bundle.
const { execSync } = require('node:child_process');
const { existsSync } = require('node:fs');
const { join } = require('node:path');

const root = join(__dirname, '..');

if (!existsSync(join(root, 'dist'))) {
  // Under `--global` npm passes that setting on to this folder, and so puts none of the build's packages in it.
  if (!existsSync(join(root, 'node_modules/esbuild')))
    execSync('npm ci --global=false --include=dev --ignore-scripts --no-audit --no-fund', {
      cwd: root,
      stdio: ['ignore', 2, 2],
    });
  require('./build.cjs');
}
