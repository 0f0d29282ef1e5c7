import {
  appendFileSync,
  chmodSync,
  linkSync,
  lstatSync,
  readdirSync,
  readFileSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { replaceFile, rewriteFile } from '../../src/system/files.ts';
import { scratch } from '../support/project.mjs';

function plan() {
  const folder = scratch();
  writeFileSync(join(folder, 'plan.md'), '[ ] one\n');
  return {
    folder,
    path: join(folder, 'plan.md'),
    read: (name = 'plan.md') => readFileSync(join(folder, name), 'utf8'),
  };
}
const tick = (bytes) => Buffer.from(`${bytes}`.replace('[ ]', '[x]'));

test.each([symlinkSync, linkSync])('a write through a link keeps the link and the mode', (link) => {
  const { folder, path, read } = plan();
  chmodSync(path, 0o666);
  link(path, join(folder, 'link.md'));
  rewriteFile(join(folder, 'link.md'), folder, tick);
  expect(read()).toBe('[x] one\n');
  replaceFile(join(folder, 'link.md'), 'x');
  expect([read(), read('link.md'), statSync(path).mode & 0o777]).toEqual(['x', 'x', 0o666]);
  expect(lstatSync(join(folder, 'link.md')).isSymbolicLink()).toBe(link === symlinkSync);
  expect(readdirSync(folder)).toEqual(['link.md', 'plan.md']);
});

test.each([
  ['appended to', (path) => appendFileSync(path, 'note\n'), '[x] one\nnote\n'],
  ['rewritten', (path) => writeFileSync(path, 'note\n[ ] one\n'), 'note\n[x] one\n'],
])('a file that is %s during an edit keeps both changes', (_, save, expected) => {
  const { folder, path, read } = plan();
  rewriteFile(path, folder, (bytes) => {
    save(path);
    return tick(bytes);
  });
  expect(read()).toBe(expected);
});
