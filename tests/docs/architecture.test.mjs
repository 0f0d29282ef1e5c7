import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { readSources, violations } from '../../scripts/layers.cjs';
import { PLUGIN } from '../support/project.mjs';

const sources = readSources();

test('the source keeps to the dependency rule', () => {
  expect(violations(sources)).toEqual([]);
});

test.each([
  ['core/run/planted.ts', "import { guardFeature } from '../../features/guard/feature';", 'later layer'],
  ['lib/text/planted.ts', "import { readFileSync } from 'node:fs';", 'is pure'],
  ['features/guard/planted.ts', "import { risksIn } from './io/risks';", 'is pure'],
  ['features/guard/planted.ts', 'export const now = Date.now();', 'is pure'],
  ['features/eval/io/planted.ts', "import { unitsOf } from '../../units/units';", 'not on its list'],
  ['hosts/claude/planted.ts', "import { cursor } from '../cursor/adapter';", 'imports a host'],
  ['features/runs/planted.ts', "export const is = (name) => name === 'cursor';", "host's name"],
])('a violation planted in %s is found: %s', (file, text, fault) => {
  const found = violations(new Map([...sources, [file, text]])).filter((line) => line.startsWith(file));
  expect(found).toEqual([expect.stringContaining(fault)]);
});

test("a cycle in the features' list is found", () => {
  expect(violations(new Map(), { a: ['b'], b: ['a'] })).toEqual([expect.stringContaining('a > b > a')]);
});

test('the source has six folders', () => {
  const folders = readdirSync(join(PLUGIN, 'src')).filter((name) => !name.includes('.'));
  expect(folders.sort()).toEqual(['app', 'core', 'features', 'hosts', 'lib', 'system']);
});
