// `node scripts/release.cjs [BRANCH]` commits the built plugin to a branch of its own, `release` by default.
// The checkout, its index and its branch stay as they are.
const { execFileSync, execSync } = require('node:child_process');
const fs = require('node:fs');
const { tmpdir } = require('node:os');
const { join } = require('node:path');

const MAX_BYTES = 8_000_000;

const root = join(__dirname, '..');
const branch = process.argv[2] ?? 'release';
const ref = `refs/heads/${branch}`;

const git = (args, options) => execFileSync('git', args, { cwd: root, encoding: 'utf8', ...options }).trim();
const commitOf = (name) => git(['for-each-ref', '--format=%(objectname)', name]);

function stage(folder) {
  execFileSync(process.execPath, [join(__dirname, 'build.cjs')], { stdio: 'inherit' });
  const packed = execSync('npm pack --dry-run --json --ignore-scripts', { cwd: root, encoding: 'utf8' });
  const [{ files, unpackedSize }] = Object.values(JSON.parse(packed));
  if (unpackedSize >= MAX_BYTES) throw new Error(`The plugin takes ${unpackedSize} bytes, and must stay under 8 MB.`);
  for (const { path } of files) fs.cpSync(join(root, path), join(folder, path));
  // With no script, dependency or lockfile, neither an editor nor npm has anything to fetch or run.
  const { scripts, devDependencies, ...manifest } = require('../package.json');
  fs.writeFileSync(join(folder, 'package.json'), `${JSON.stringify(manifest, null, 2)}\n`);
  fs.writeFileSync(join(folder, '.gitattributes'), '* -text\n');
  return { version: manifest.version, megabytes: (unpackedSize / 1e6).toFixed(1) };
}

function release(scratch) {
  if (git(['worktree', 'list', '--porcelain']).split('\n').includes(`branch ${ref}`))
    throw new Error(`${branch} is checked out. Name a branch that holds only releases.`);
  const parent = commitOf(ref) || commitOf(`refs/remotes/origin/${branch}`);
  if (parent && git(['ls-tree', parent, 'src']))
    throw new Error(`${branch} holds source. Name a branch that holds only releases.`);
  const folder = join(scratch, 'plugin');
  const { version, megabytes } = stage(folder);
  const env = {
    ...process.env,
    GIT_DIR: git(['rev-parse', '--absolute-git-dir']),
    GIT_WORK_TREE: folder,
    GIT_INDEX_FILE: join(scratch, 'index'),
  };
  git(['add', '--all', '--force'], { cwd: folder, env });
  git(['update-index', '--chmod=+x', 'bin/pawl'], { cwd: folder, env });
  const tree = git(['write-tree'], { cwd: folder, env });
  const unchanged = parent && git(['rev-parse', `${parent}^{tree}`]) === tree;
  const message = `Release ${version}\n\nBuilt from ${git(['describe', '--always', '--dirty'])}.`;
  git([
    'update-ref',
    ref,
    unchanged ? parent : git(['commit-tree', tree, ...(parent ? ['-p', parent] : []), '-m', message]),
  ]);
  return `${branch} ${unchanged ? 'already holds' : 'now holds'} Pawl ${version} (${megabytes} MB). Publish it with \`git push origin ${branch}\`.`;
}

const scratch = fs.mkdtempSync(join(tmpdir(), 'pawl-release-'));
try {
  console.log(release(scratch));
} catch (error) {
  console.error(error.message);
  process.exitCode = 1;
} finally {
  fs.rmSync(scratch, { recursive: true, force: true });
}
