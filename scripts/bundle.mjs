import { build } from 'esbuild';
import { resolveVirtual, VIRTUAL, virtualSource } from './virtual-modules.mjs';

/** Each is a file of its own, read when one of its exports is first used, so that a hook pays only for what it needs. */
const LAZY = [
  '@anthropic-ai/sdk',
  '@lezer/javascript',
  '@lezer/python',
  'cross-spawn',
  'fs-extra',
  'jsonc-parser',
  'markdown-it',
  'picomatch/posix',
  'smol-toml',
  'unbash',
  'yaml',
];

/** Loading one of Node's other modules takes up to a tenth of a Node start, and most hooks need none of them. */
const isSlowBuiltIn = (name) => /^node:(?!(fs|path)$)/.test(name);

const fileOf = (name) => name.replace(/^@/, '').replace(/\W+/g, '-');

/** esbuild keeps the prototype of a CommonJS module's exports, so the proxy sees each use of an import. */
const standIn = (load) => `let library;
module.exports = Object.create(new Proxy({}, {
  get: (_, name) => name === '__esModule' || (library ??= ${load})[name] || (name === 'default' ? library : library[name]),
}));`;

const plugin = (used) => ({
  name: 'pawl',
  setup({ onResolve, onLoad }) {
    const module = (contents) => ({ contents, resolveDir: process.cwd() });
    onResolve({ filter: /./ }, ({ path, importer, namespace, kind }) => {
      if (kind === 'entry-point') return LAZY.includes(path) ? { path, namespace: 'library' } : undefined;
      if (namespace === 'lazy') return { path, external: true };
      if (VIRTUAL.test(path))
        return { path: resolveVirtual(path, importer).replace(process.cwd(), '.'), namespace: 'virtual' };
      const ours = kind === 'import-statement' && namespace === 'file' && !importer.includes('node_modules');
      return ours && (LAZY.includes(path) || isSlowBuiltIn(path)) ? { path, namespace: 'lazy' } : undefined;
    });
    onLoad({ filter: /./, namespace: 'virtual' }, ({ path }) => module(virtualSource(path)));
    onLoad({ filter: /./, namespace: 'library' }, ({ path }) => module(`export * as library from '${path}';`));
    onLoad({ filter: /./, namespace: 'lazy' }, ({ path }) => {
      if (isSlowBuiltIn(path)) return module(standIn(`require('${path}')`));
      used.add(path);
      return module(standIn(`require('./${fileOf(path)}.cjs').library`));
    });
  },
});

/** Writes the two bundles and the libraries that they load. Returns every file that went into them. */
export async function bundle(root, outdir) {
  const used = new Set();
  const inputs = async (entryPoints) => {
    const { metafile } = await build({
      entryPoints,
      outdir,
      absWorkingDir: root,
      bundle: true,
      platform: 'node',
      mainFields: ['module', 'main'],
      format: 'cjs',
      target: 'node20',
      outExtension: { '.js': '.cjs' },
      minify: true,
      metafile: true,
      logLevel: 'error',
      plugins: [plugin(used)],
    });
    return Object.keys(metafile.inputs);
  };
  return [
    ...(await inputs(['src/app/hook.ts', 'src/app/cli.ts'])),
    ...(await inputs([...used].map((name) => ({ in: name, out: fileOf(name) })))),
  ];
}
