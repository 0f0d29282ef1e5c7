import { readdirSync, readFileSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { PLUGIN } from '../support/project.mjs';

const imports = readdirSync(join(PLUGIN, 'src'), { recursive: true })
  .filter((file) => file.endsWith('.ts'))
  .flatMap((file) =>
    [...readFileSync(join(PLUGIN, 'src', file), 'utf8').matchAll(/from '(.+)';$/gm)].map(
      ([, target]) => `${file} > ${target.startsWith('.') ? join(dirname(file), target) : target}`,
    ),
  );

test('nothing imports a host but the edges themselves', () => {
  expect(imports.filter((line) => /^(?!app|hosts|core\/ledger\/schema).* > hosts\//.test(line))).toEqual([]);
});

test('the core imports no file system, process or workspace', () => {
  expect(
    imports.filter((line) => /^core\/.* > (node:(?!path)|system\/(workspace|ledger\/(runs|sessions)))/.test(line)),
  ).toEqual([]);
});

test('the hook bundle stays small', () => {
  expect(statSync(join(PLUGIN, 'dist/hook.cjs')).size).toBeLessThan(250_000);
});
