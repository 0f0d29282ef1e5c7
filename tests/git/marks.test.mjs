import {
  chmodSync,
  existsSync,
  readdirSync,
  readFileSync,
  readlinkSync,
  rmSync,
  statSync,
  symlinkSync,
  truncateSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { changedPaths } from '../../src/system/git/changes.ts';
import { exportMark, fileAt } from '../../src/system/git/export.ts';
import { sortFolder } from '../../src/system/git/untracked.ts';
import { scratch } from '../support/project.mjs';
import { many, marked, NOT_CODE, pathsOf } from './marks.mjs';

const hasLfs = existsSync('/usr/bin/git-lfs');

test("the user's uncommitted work is no part of a later change, even in the same file or once committed", () => {
  const p = marked({ 'app.txt': 'one\n\n\n\n\n\n\n\ntwo\n', 'old.txt': 'old\n' });
  p.write({ 'app.txt': 'MINE\n\n\n\n\n\n\n\ntwo\n', 'payroll.csv': 'Kim,91000\n' });
  const start = p.mark();
  p.write({ 'app.txt': 'MINE\n\n\n\n\n\n\n\nthree\n', 'new.txt': 'new\n' });
  rmSync(join(p.root, 'old.txt'));
  const before = p.mark();
  p.commit();
  expect(p.mark().tree).toBe(before.tree);
  const { diff, files } = p.since(start);
  expect(files.map(({ path, status }) => `${status} ${path}`)).toEqual([
    'modified app.txt',
    'added new.txt',
    'deleted old.txt',
  ]);
  expect(diff).toContain('-two\n+three');
  expect(diff).not.toMatch(/\+MINE|Kim/);
});

test('what a rebase brought in is no part of it either', () => {
  const p = marked();
  p.write({ 'notes.txt': 'mine\n' });
  const start = p.mark();
  p.git('switch', '-q', 'main');
  p.write({ 'theirs.txt': 'theirs\n' });
  p.git('add', 'theirs.txt');
  p.git('commit', '-qm', 'Theirs');
  p.git('switch', '-q', 'work');
  p.write({ 'app.txt': 'two\n' });
  p.git('commit', '-qam', 'Ours');
  p.git('rebase', '-q', 'main');
  expect(pathsOf(p.since(start))).toEqual(['app.txt']);
});

test.each([
  ['moved up to it', ['branch -f main HEAD']],
  ['merged it', ['switch -q main', 'merge -q --no-ff -m Merge work', 'switch -q work', 'merge -q main']],
  [
    'squashed it',
    ['switch -q main', 'merge --squash work', 'commit -qm Squash', 'switch -q work', 'merge -m Back main'],
  ],
])('a commit stays in the change after the trunk has %s', (_, commands) => {
  const p = marked();
  const start = p.mark();
  p.write({ 'app.txt': 'two\n' });
  p.commit('First');
  for (const command of commands) p.git(...command.split(' '));
  p.write({ 'more.txt': 'more\n' });
  p.commit('Second');
  expect(pathsOf(p.since(start))).toEqual(['app.txt', 'more.txt']);
});

test('a mark is written out exactly, after its files are gone and git has collected its garbage', () => {
  const p = marked({ 'app.txt': 'one\n', 'gone.txt': 'x\n' });
  p.write({ 'app.txt': 'crlf\r\n', 'bin/run': '#!/bin/sh\n', 'image.png': Buffer.of(0, 255, 13, 10) });
  chmodSync(join(p.root, 'bin/run'), 0o755);
  symlinkSync('app.txt', join(p.root, 'link'));
  rmSync(join(p.root, 'gone.txt'));
  const objects = p.git('count-objects');
  const mark = p.mark();
  expect(p.git('count-objects')).toBe(objects);
  for (const command of ['checkout -q .', 'clean -qfdx', 'gc -q --prune=now']) p.git(...command.split(' '));
  const copy = scratch();
  expect(exportMark(p.repo(), mark, copy, NOT_CODE)).toEqual([]);
  expect(readdirSync(copy)).toEqual(['app.txt', 'bin', 'image.png', 'link']);
  expect([...readFileSync(join(copy, 'image.png'))]).toEqual([0, 255, 13, 10]);
  expect(statSync(join(copy, 'bin/run')).mode & 0o100).toBe(0o100);
  expect(readlinkSync(join(copy, 'link'))).toBe('app.txt');
  expect([fileAt(p.repo(), mark, 'app.txt'), fileAt(p.repo(), mark, 'gone.txt')]).toEqual(['crlf\r\n', undefined]);
  expect(statSync(join(p.root, '.git/pawl')).mode & 0o777).toBe(0o700);
});

test("a mark of the first release, which kept no content, still leaves out the user's files", () => {
  const p = marked();
  p.write({ 'payroll.csv': 'Kim\n' });
  const old = {
    head: p.git('rev-parse', 'HEAD'),
    tree: 'a1b2c3d4e5f60718',
    dirty: { 'payroll.csv': p.git('hash-object', 'payroll.csv') },
  };
  p.write({ 'app.txt': 'two\n' });
  expect(pathsOf(p.since(old))).toEqual(['app.txt']);
});

test('text marked -diff or binary is shown, and real binaries are only named', () => {
  const p = marked({ '.gitattributes': 'a.txt -diff\nb.txt binary\n' });
  const start = p.mark();
  p.write({ 'a.txt': 'first\n', 'b.txt': 'second\n', 'c.bin': 'third\0' });
  expect(p.since(start).diff).toMatch(/\+first[\s\S]*\+second[\s\S]*Binary files .*c\.bin differ/);
});

test.each([
  ['a submodule', (p) => p.git('submodule', 'add', '-q', './services/api', 'services/api')],
  ['an untracked repository', () => {}],
  ['an ignored repository', (p) => p.write({ '.gitignore': 'services/\n' })],
])('work in %s is part of the change', (_, arrange) => {
  const p = marked();
  const child = p.child('services/api', { 'a.txt': 'bad\n' });
  arrange(p);
  p.git('commit', '-qm', 'Arrange', '--allow-empty');
  child.write({ 'mine.txt': 'PRIVATE\n' });
  const start = p.mark();
  child.write({ 'a.txt': 'good\n' });
  expect(p.mark().inside).toEqual({ 'services/api': ['services/api/a.txt', 'services/api/mine.txt'] });
  for (const commit of [false, true]) {
    if (commit) child.git('commit', '-qam', 'Fix');
    expect(p.since(start).diff).toMatch(/^diff --git a\/services\/api\/a.txt[^P]*-bad\n\+good\n$/);
    expect(changedPaths(p.repo(), start, p.mark(), NOT_CODE)).toEqual(['services/api/a.txt']);
  }
  const copy = scratch();
  exportMark(p.repo(), start, copy, NOT_CODE);
  expect(readFileSync(join(copy, 'services/api/a.txt'), 'utf8')).toBe('bad\n');
});

test.each(['update-index --assume-unchanged app.txt', 'update-index --skip-worktree app.txt', 'config core.bare true'])(
  'an edit is seen after `git %s`',
  (command) => {
    const p = marked();
    const start = p.mark();
    p.git(...command.split(' '));
    expect(p.mark().tree).toBe(start.tree);
    p.write({ 'app.txt': 'edited\n' });
    expect(p.since(start).diff).toContain('+edited');
  },
);

test('files that a sparse checkout leaves out are not deleted', () => {
  const p = marked({ 'in/a.txt': 'a\n', 'out/b.txt': 'b\n' });
  const start = p.mark();
  p.git('sparse-checkout', 'set', '--sparse-index', 'in');
  p.write({ 'in/a.txt': 'edited\n' });
  expect(pathsOf(p.since(start))).toEqual(['in/a.txt']);
});

test('a repository with SHA-256 ids and no commits has marks too', () => {
  const p = marked({ 'a.txt': 'a\n' }, { init: false });
  p.git('init', '-q', '--object-format=sha256');
  const start = p.mark();
  p.write({ 'b.txt': 'b\n' });
  p.commit();
  expect(pathsOf(p.since(start))).toEqual(['b.txt']);
});

test.skipIf(process.platform !== 'linux')(
  'names that are not UTF-8 are followed, and odd files make no difference',
  () => {
    const p = marked({ 'app.txt': 'one\n', '𐂀.txt': 'far\n' });
    const latin = Buffer.concat([Buffer.from(`${p.root}/`), Buffer.from('café.txt', 'latin1')]);
    writeFileSync(latin, 'good\n');
    const start = JSON.parse(JSON.stringify(p.mark()));
    p.run('mkfifo', ['pipe']);
    p.git('config', 'core.autocrlf', 'true');
    p.git('config', 'core.safecrlf', 'true');
    expect(p.mark().tree).toBe(start.tree);
    writeFileSync(latin, 'bad\n');
    p.write({ '𐂀.txt': 'near\n' });
    expect(p.since(start).diff).toMatch(/-good\n\+bad[\s\S]*-far\n\+near/);
  },
);

test('a 1 GB file is not read, and is named once it changes', () => {
  const p = marked();
  p.write({ 'dump.bin': '' });
  truncateSync(join(p.root, 'dump.bin'), 2 ** 30);
  const start = p.mark();
  p.write({ 'app.txt': 'two\n' });
  expect(p.since(start)).toMatchObject({ files: [{ path: 'app.txt' }], unread: [] });
  truncateSync(join(p.root, 'dump.bin'), 2 ** 30 + 1);
  expect(p.since(start)).toMatchObject({ unread: ['dump.bin'], diff: expect.not.stringContaining('dump') });
  expect(exportMark(p.repo(), start, scratch(), NOT_CODE)).toEqual(['dump.bin']);
  expect(Number.parseInt(p.run('du', ['-sk', '.git/pawl']).out, 10)).toBeLessThan(500);
});

test('a committed file that is too large to show is named too', () => {
  const p = marked();
  const start = p.mark();
  p.write({ 'bundle.js': 'x\n'.repeat(3 * 2 ** 20), 'app.txt': 'two\n' });
  p.commit();
  expect(p.since(start)).toMatchObject({ unread: ['bundle.js'], diff: expect.not.stringContaining('+x') });
});

test.skipIf(!hasLfs)('files for Git LFS do not fill its store, and are written out whole', () => {
  const p = marked();
  p.git('lfs', 'install', '--local');
  p.git('lfs', 'track', '*.ckpt');
  p.write({ 'model.ckpt': 'weights\n' });
  const copy = scratch();
  exportMark(p.repo(), p.mark(), copy, NOT_CODE);
  expect(readFileSync(join(copy, 'model.ckpt'), 'utf8')).toBe('weights\n');
  expect(p.run('find', ['.git', '-path', '*lfs*', '-type', 'f']).out).toBe('');
});

test('crowds of untracked files are named and not read, and new source beside them is seen', () => {
  const p = marked({ 'data/.keep': '' });
  p.write({ ...many(1001, (n) => `web/node_modules/${n % 50}/${n}.js`), ...many(1001, (n) => `data/${n}.csv`) });
  const start = p.mark();
  p.write({ 'web/index.js': 'new\n', 'data/load.py': 'new\n' });
  expect(p.mark().crowds).toEqual(['*.csv', 'web/node_modules/']);
  expect(pathsOf(p.since(start))).toEqual(['data/load.py', 'web/index.js']);
});

test('a crowd is the narrowest folder that leaves few files over', () => {
  const paths = (count, folder) => Object.keys(many(count, (n) => `${folder}${n}`));
  const project = [...paths(1001, 'a/web/modules/'), ...paths(1001, 'a/venv/'), 'a/main.py'];
  expect(sortFolder('a/', project)).toEqual({ files: ['a/main.py'], crowds: ['a/web/modules/', 'a/venv/'] });
  expect(sortFolder('a/', [...project, ...paths(300, 'a/more/')])).toEqual({ files: [], crowds: ['a/'] });
});
