import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { build, transform } from 'esbuild';
import { fileOf, link } from './link.mjs';

const OUTPUT = { platform: 'node', format: 'cjs', target: 'node20', minify: true, logLevel: 'error' };

const libraryEntries = {
  name: 'libraries',
  setup({ onResolve, onLoad }) {
    onResolve({ filter: /./ }, ({ path, kind }) =>
      kind === 'entry-point' ? { path, namespace: 'library' } : undefined,
    );
    onLoad({ filter: /./, namespace: 'library' }, ({ path }) => ({
      contents: `export * as library from '${path}';`,
      resolveDir: process.cwd(),
    }));
  },
};

/** esbuild leaves other scripts' letters in patterns, and one of them makes the whole file slow to decode. */
const inAscii = (code) =>
  code.replace(/[\u0080-\uffff]/g, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`);

/** Writes Pawl's bundles, and a file for each library that they load. Returns the libraries' source files. */
export async function bundle(outdir) {
  const { files, libraries } = await link();
  const { metafile, outputFiles } = await build({
    ...OUTPUT,
    entryPoints: libraries.map((name) => ({ in: name, out: fileOf(name) })),
    outdir,
    bundle: true,
    mainFields: ['module', 'main'],
    outExtension: { '.js': '.cjs' },
    define: { 'import.meta.url': '__filename' },
    write: false,
    metafile: true,
    plugins: [libraryEntries],
  });
  mkdirSync(outdir, { recursive: true });
  for (const { path, text } of outputFiles) writeFileSync(path, inAscii(text));
  for (const [name, code] of Object.entries(files))
    writeFileSync(join(outdir, `${name}.cjs`), inAscii((await transform(code, OUTPUT)).code));
  return Object.keys(metafile.inputs);
}
