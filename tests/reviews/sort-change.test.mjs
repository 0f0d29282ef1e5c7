import { expect, test } from 'vitest';
import { inParts, sortChange } from '../../src/features/reviews/sort-change.ts';
import { diffFiles } from '../../src/lib/diff.ts';

const diff = (path, lines, created = true) =>
  `diff --git a/${path} b/${path}\n${created ? 'new file mode 100644\n' : ''}--- a/${path}\n+++ b/${path}\n@@ -0,0 +${created ? 1 : 50} @@\n${lines.map((line) => `+${line}\n`).join('')}`;
const binary = (path) => `diff --git a/${path} b/${path}\nBinary files a/${path} and b/${path} differ\n`;
const many = (line) => Array(3000).fill(line);
const sort = (text, header = '') => sortChange(text, () => header);

test('source comes first, and data last', () => {
  const paths = ['fixtures/ids.csv', 'README.md', 'test/a.test.js', 'src/a.js'];
  const { files } = sort(paths.map((path) => diff(path, ['x'])).join(''));
  expect(files.map(({ path }) => path)).toEqual(paths.toReversed());
});

test.each([
  [
    'a lockfile',
    diff('package-lock.json', many('"resolved": "https://u:p@mirror.test/p.tgz"')),
    '',
    /3000 lines added.*to mirror\.test$/,
    false,
  ],
  [
    'code that was generated before',
    diff('api.go', many('var x = 1'), false),
    '// Code generated. DO NOT EDIT.',
    /generated/,
    false,
  ],
  ['new code that calls itself generated', diff('pay.js', many('charge();')), '// @generated', /generated/, true],
  ['a secret', diff('.env.local', ['KEY=hunter2']), '', /secrets/, true],
  ['a picture', binary('logo.png'), '', /binary/, false],
  ['source that git takes for binary', binary('schema.sql'), '', /binary/, true],
])('%s is summarised', (_, text, header, summary, missed) => {
  const { files, summaries, unshown } = sort(text, header);
  expect([files, summaries, unshown.length > 0]).toEqual([[], [expect.stringMatching(summary)], missed]);
});

test('a name or a header hides neither a few lines nor a file that only looks like a lockfile', () => {
  const text = diff('dist/a.js', ['steal();']) + diff('yarn.lock', ['a']) + diff('mutex.lock', many('run();'));
  expect(sortChange(text, (path) => (path === 'dist/a.js' ? '// @generated' : '')).files).toHaveLength(3);
});

test('a file that is too long is cut with nothing lost, even within a line', () => {
  const parts = inParts(diffFiles(diff('a.js', [...many('한글 줄'), 'x'.repeat(30_000)])), 10_000);
  const texts = parts.map((part) => part.map(({ text }) => text).join(''));
  expect(Math.max(...texts.map((text) => Buffer.byteLength(text)))).toBeLessThanOrEqual(10_000);
  expect(texts.every((text) => text.startsWith('diff --git a/a.js'))).toBe(true);
  expect([texts.join('').match(/한글 줄/g).length, texts.join('').match(/x/g).length]).toEqual([3000, 30_000]);
});
