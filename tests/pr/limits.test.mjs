import { expect, test } from 'vitest';
import { loosenedLimits } from '../../src/features/pull-requests/limits';

const diff = (path, before, after) =>
  `diff --git a/${path} b/${path}\n--- a/${path}\n+++ b/${path}\n@@ -1 +1 @@\n-${before}\n${after ? `+${after}\n` : ''}`;

test.each([
  ['pyproject.toml', 'fail_under = 90', 'fail_under = 85'],
  ['package.json', '"lint": "eslint . --max-warnings 0",', '"lint": "eslint . --max-warnings 12",'],
  ['.size-limit.json', '"limit": "900 kB"', '"limit": "1 MB"'],
  ['vitest.config.ts', 'thresholds: { lines: 90, branches: 80 },', 'thresholds: { lines: 95, branches: 60 },'],
  ['.eslintrc.json', '"max-lines": ["error", 300],', '"max-lines": ["error", 500],'],
  ['.github/workflows/ci.yml', 'timeout-minutes: 10', 'timeout-minutes: 40'],
  ['perf/budgets.json', '"startup": 120,', '"startup": 150,'],
  ['jest.config.js', 'statements: 80,', ''],
  ['tests/speed.test.js', 'expect(ms).toBeLessThan(100);', 'expect(ms).toBeLessThan(1_000);'],
  ['src/size.py', 'MAX_KB = 200  # pinned', 'MAX_KB = 300  # pinned'],
])('%s: %s to %s is looser', (path, before, after) => {
  expect(loosenedLimits(diff(path, before, after))).toEqual([
    `${path}: ${before.replace('  ', ' ')} ${after ? `became ${after.replace('  ', ' ')}` : 'was removed or reworded'}`,
  ]);
});

test.each([
  ['pyproject.toml', 'fail_under = 85', 'fail_under = 90'],
  ['.size-limit.json', '"limit": "1 MB"', '"limit": "900 kB"'],
  ['.eslintrc.json', '"max-lines": ["error", 500],', '"max-lines": ["error", 300],'],
  ['package.json', '"@vitest/coverage-v8": "^3.1.0",', '"@vitest/coverage-v8": "^2.0.0",'],
  ['package.json', '"size-limit": "11.0.0",', '"size-limit": "12.1.0",'],
  ['pyproject.toml', '"coverage>=7.4",', '"coverage[toml]>=7.6",'],
  ['.github/workflows/ci.yml', '- uses: acme/coverage@v3', '- uses: acme/coverage@v4'],
  ['package.json', '"lint": "eslint . --max-warnings 0",', '"lint": "eslint src --max-warnings 0",'],
  ['src/tabs.js', 'const tab = { pinned: 1 };', 'const tab = { pinned: 0 };'],
  ['src/page.js', 'const limit = 20;', 'const limit = 50;'],
  ['README.md', 'The pinned limit is 20.', 'The pinned limit is 50.'],
  ['tests/a.test.js', 'expect(n).toBe(2);', 'expect(n).toBe(3);'],
])('%s: %s to %s is not', (path, before, after) => {
  expect(loosenedLimits(diff(path, before, after))).toEqual([]);
});
