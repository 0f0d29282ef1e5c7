import { availableParallelism } from 'node:os';
import { defineConfig } from 'vitest/config';
import { resolveVirtual, VIRTUAL, virtualSource } from './scripts/virtual-modules.mjs';

export default defineConfig({
  plugins: [
    {
      name: 'virtual',
      enforce: 'pre',
      resolveId: (id, importer = '') => (VIRTUAL.test(id) ? `\0${resolveVirtual(id, importer)}` : null),
      load: (id) => (VIRTUAL.test(id.slice(1)) ? virtualSource(id.slice(1)) : null),
    },
  ],
  test: {
    include: ['tests/**/*.test.mjs'],
    setupFiles: ['tests/support/clean-up.mjs'],
    // By default one core is left idle, which halves the speed on a machine with two.
    maxWorkers: Math.min(availableParallelism(), 8),
    testTimeout: 180_000,
    hookTimeout: 180_000,
  },
});
