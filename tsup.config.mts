import { defineConfig } from 'tsup';
import { resolveVirtual, VIRTUAL, virtualSource } from './scripts/virtual-modules.mts';

export default defineConfig({
  entry: ['src/bundles/*.ts'],
  format: 'cjs',
  target: 'node20',
  outExtension: () => ({ js: '.cjs' }),
  noExternal: [/.*/],
  splitting: false,
  metafile: true,
  silent: true,
  esbuildPlugins: [
    {
      name: 'virtual',
      setup(build) {
        build.onResolve({ filter: VIRTUAL }, ({ path, importer }) => ({
          path: resolveVirtual(path, importer).replace(process.cwd(), '.'),
          namespace: 'virtual',
        }));
        build.onLoad({ filter: /./, namespace: 'virtual' }, ({ path }) => ({
          contents: virtualSource(path),
          resolveDir: process.cwd(),
        }));
      },
    },
  ],
});
