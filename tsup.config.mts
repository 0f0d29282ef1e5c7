import { defineConfig } from 'tsup';
import { resolveVirtual, VIRTUAL, virtualSource } from './scripts/virtual-modules.mts';

export default defineConfig({
  entry: ['src/app/bundles/*.ts'],
  format: 'cjs',
  target: 'node20',
  outExtension: () => ({ js: '.cjs' }),
  noExternal: [/.*/],
  splitting: false,
  minify: true,
  metafile: true,
  silent: true,
  esbuildPlugins: [
    {
      // Several bundles need these, so each is a bundle of its own and ships once.
      name: 'shared-libraries',
      setup(build) {
        build.onResolve({ filter: /^(yaml|markdown-it)$/ }, ({ path, importer }) =>
          importer.endsWith(`${path}.ts`) && /[\\/]bundles[\\/]/.test(importer)
            ? undefined
            : { path: `./${path}.cjs`, external: true },
        );
      },
    },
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
