import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import { parser } from '@lezer/javascript';
import { build, transform } from 'esbuild';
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
  'saxes',
  'smol-toml',
  'tap-parser',
  'tinyglobby',
  'unbash',
  'undici',
  'yaml',
];

/** Loading one of Node's other modules takes up to a tenth of a Node start, and most hooks need none of them. */
const isSlowBuiltIn = (name) => /^node:(?!(fs|path)$)/.test(name);

/** Folders of Pawl's own whose tables take time to build. They stay in the bundle, and are set up when first used. */
const LATE =
  /[\\/](?:features[\\/](?:[\w-]+[\\/]io|plans[\\/](?:lint|read)|routing[\\/]words|guard[\\/]families)|lib[\\/]languages|system[\\/]models)(?=[\\/])/;

const fileOf = (name) => name.replace(/^@/, '').replace(/\W+/g, '-');

const standIn = (load) => `module.exports = __lazily(() => ${load});`;

/**
 * esbuild keeps the prototype of a CommonJS module's exports, so the proxy sees each use of an import. It also calls
 * `require` once for each file that imports a module, and Node's is slow.
 */
const BANNER = `const __lazily = (load, library) => Object.create(new Proxy({}, { get(_, name) {
  return name === '__esModule' || ((library ??= load())[name] ?? (name === 'default' ? library : undefined));
} }));
require = ((load, known) => (id) => (known[id] ??= load(id)))(require, {});`;

/** esbuild leaves other scripts' letters in patterns, and one of them makes the whole file slow to decode. */
const inAscii = (code) =>
  code.replace(/[\u0080-\uffff]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`);

/** A hook needs a command's name and effect. Without `run`, all that only commands use is left out of its bundle. */
async function withoutRun(path) {
  const { code } = await transform(readFileSync(path, 'utf8'), { loader: 'ts' });
  const nameOf = ({ from, to }) => code.slice(from, to).match(/^(?:async )?(\w+)/)?.[1];
  const cuts = [];
  parser.parse(code).iterate({
    enter({ name, node }) {
      const properties = name === 'ObjectExpression' ? node.getChildren('Property') : [];
      const run =
        properties.some((each) => nameOf(each) === 'effect') && properties.find((each) => nameOf(each) === 'run');
      if (run) cuts.unshift(run);
      return !run;
    },
  });
  return {
    contents: cuts.reduce((text, { from, to }) => `${text.slice(0, from)}run: undefined${text.slice(to)}`, code),
  };
}

const plugin = (used, forHooks) => ({
  name: 'pawl',
  setup({ onResolve, onLoad }) {
    const module = (contents) => ({ contents, resolveDir: process.cwd() });
    onResolve({ filter: /./ }, ({ path, importer, namespace, kind }) => {
      if (kind === 'entry-point') return LAZY.includes(path) ? { path, namespace: 'library' } : undefined;
      if (namespace === 'lazy') return { path, external: true };
      if (VIRTUAL.test(path))
        return {
          path: resolveVirtual(path, importer).replace(process.cwd(), '.'),
          namespace: 'virtual',
          sideEffects: false,
        };
      const ours = kind === 'import-statement' && namespace === 'file' && !importer.includes('node_modules');
      const file = resolve(dirname(importer), path);
      const folder = ours && path.startsWith('.') && file.match(LATE)?.[0];
      if (folder && !importer.includes(folder))
        return { path: file.replace(process.cwd(), '.'), namespace: 'late', sideEffects: false };
      return ours && (LAZY.includes(path) || isSlowBuiltIn(path))
        ? { path, namespace: 'lazy', sideEffects: false }
        : undefined;
    });
    if (forHooks) onLoad({ filter: /[\\/]commands[\\/].*\.ts$/, namespace: 'file' }, ({ path }) => withoutRun(path));
    onLoad({ filter: /./, namespace: 'virtual' }, ({ path }) => module(virtualSource(path)));
    onLoad({ filter: /./, namespace: 'library' }, ({ path }) => module(`export * as library from '${path}';`));
    onLoad({ filter: /./, namespace: 'late' }, ({ path }) => module(standIn(`require(${JSON.stringify(path)})`)));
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
  const inputs = async (entryPoints, forHooks) => {
    const { metafile, outputFiles } = await build({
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
      define: { 'import.meta.url': '__filename' },
      banner: { js: BANNER },
      write: false,
      metafile: true,
      logLevel: 'error',
      plugins: [plugin(used, forHooks)],
    });
    mkdirSync(outdir, { recursive: true });
    for (const { path, text } of outputFiles) writeFileSync(path, inAscii(text));
    return Object.keys(metafile.inputs);
  };
  return [
    ...(await Promise.all([inputs(['src/app/hook.ts'], true), inputs(['src/app/cli.ts'])])).flat(),
    ...(await inputs([...used].map((name) => ({ in: name, out: fileOf(name) })))),
  ];
}
