const fs = require('node:fs');
const { basename, dirname, join } = require('node:path');
const { Script } = require('node:vm');

const root = join(__dirname, '..');
const bundleFile = (bundle) => join(root, 'dist', `${bundle}.cjs`);
const [loaded, unsaved] = [new Map(), new Map()];

function saveCache(script, cache) {
  try {
    fs.mkdirSync(dirname(cache), { recursive: true });
    fs.writeFileSync(`${cache}.${process.pid}`, script.createCachedData());
    fs.renameSync(`${cache}.${process.pid}`, cache);
  } catch {
    // A read-only installation only starts more slowly.
  }
}

process.once('exit', () => unsaved.forEach(saveCache));

/** Read straight into its wrapper, since joining strings would copy it again. The build writes ASCII only. */
function asFunction(file, size) {
  const [head, tail] = ['(function (exports, module, require, __filename, __dirname) {', '\n})'];
  const bytes = Buffer.allocUnsafeSlow(head.length + size + tail.length);
  const descriptor = fs.openSync(file, 'r');
  let end = bytes.write(head, 'latin1');
  for (let read = 1; read > 0; end += read) read = fs.readSync(descriptor, bytes, end, head.length + size - end);
  fs.closeSync(descriptor);
  end += bytes.write(tail, end, 'latin1');
  return bytes.toString('latin1', 0, end);
}

/**
 * `require` with V8's code cache, which Node 20 does not keep by itself. A cache holds the functions that its first run
 * called, and a larger one is slower to load, so each `use` has its own.
 */
function load(bundle, use) {
  if (loaded.has(bundle)) return loaded.get(bundle);
  const file = bundleFile(bundle);
  const { size, mtimeMs } = fs.statSync(file);
  // V8 checks only the source's length, so the name carries the file's identity.
  const cache = join(root, 'dist', '.cache', `${bundle}-${use}-${process.version}-${mtimeMs}`);
  const cachedData = fs.existsSync(cache) ? fs.readFileSync(cache) : undefined;
  const script = new Script(asFunction(file, size), { filename: file, cachedData });
  if (!cachedData || script.cachedDataRejected) unsaved.set(cache, script);
  const module = { exports: {} };
  const sibling = (id) => (id.endsWith('.cjs') ? load(basename(id, '.cjs'), use) : require(id));
  script.runInThisContext()(module.exports, module, sibling, file, dirname(file));
  loaded.set(bundle, module.exports);
  return module.exports;
}

/** Loads a bundle, building first when the plugin was installed straight from git. Never installs packages. */
exports.launch = (bundle, use) => {
  const [major, minor] = process.versions.node.split('.').map(Number);
  if (major < 20 || (major === 20 && minor < 19))
    throw new Error(`Pawl needs Node 20.19 or later, and ${process.execPath} is ${process.version}.`);
  if (!fs.existsSync(bundleFile(bundle))) {
    if (!fs.existsSync(join(root, 'node_modules/esbuild')))
      throw new Error(`Pawl is not built. Install its \`release\` branch instead, or run \`npm ci\` in ${root}`);
    const build = [join(root, 'scripts/build.cjs'), '--if-missing'];
    const { status } = require('node:child_process').spawnSync(process.execPath, build, { stdio: ['ignore', 2, 2] });
    if (status !== 0) throw new Error(`Pawl's build failed. Run \`npm run build\` in ${root}`);
  }
  return load(bundle, use);
};
