// Gives a fresh clone what the tests, the demo and the benchmarks need.
const { execSync } = require('node:child_process');
const { statSync } = require('node:fs');
const { join } = require('node:path');

const root = join(__dirname, '..');
const modified = (...path) => statSync(join(...path), { throwIfNoEntry: false })?.mtimeMs ?? 0;

for (const cwd of [root, join(root, 'tests/host-bin')]) {
  if (modified(cwd, 'node_modules/.package-lock.json') < modified(cwd, 'package-lock.json')) {
    execSync('npm ci --ignore-scripts --include=dev --no-audit --no-fund', { cwd, stdio: 'inherit' });
  }
}
require('./build.cjs');
