// npm runs this when it installs Pawl from a git URL, which holds no bundle.
const { execSync } = require('node:child_process');
const { existsSync, mkdirSync, realpathSync, unlinkSync } = require('node:fs');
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

// Before packing a clone, `npm install --global` links it into the place where the package is about to be unpacked, and
// then deletes the clone. The link is taken out on the second call, when npm's inner install has ended.
const { npm_config_global: isGlobal, npm_config_global_prefix: prefix = '', _PACOTE_NO_PREPARE_: inner } = process.env;
const place = join(prefix, process.platform === 'win32' ? '' : 'lib', 'node_modules/pawl');
if (isGlobal && !inner && /git-clone\w+$/.test(root) && existsSync(place) && realpathSync(place) === root) {
  unlinkSync(place);
  mkdirSync(place);
}
