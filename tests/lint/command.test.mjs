import { truncateSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, expect, test } from 'vitest';
import { planText } from '../support/plans.mjs';
import { makeProject, removeScratch } from '../support/project.mjs';
import { documents, input } from './documents.mjs';

afterAll(removeScratch);

const BAD = planText(1).replace('- [ ] **Step 5: Commit**', '- [ ] **Step 5: Tune**\n\nTBD, 50% sure');
const project = makeProject(
  {
    'docs/plans/good.md': planText(2),
    'docs/plans/a,b.md': BAD,
    'docs/plans/README.md': '# Plans\n',
    'empty.md': ' \n',
    'picture.md': Buffer.from([137, 80, 78, 71, 0, 0]),
    'huge.md': '',
  },
  { init: false },
);

test('a finding gives its line, its rule and what to write, outside git too', () => {
  expect(project.pawl('lint docs/plans')).toMatchObject({
    code: 1,
    out:
      'docs/plans/a,b.md:39 error placeholder/marker: "TBD, 50% sure" leaves this open. Decide it now, and write the value, command or code.\n' +
      '2 files: 1 error, 0 warnings.\n',
  });
  expect(project.pawl('lint good.md', { cwd: 'docs/plans' })).toMatchObject({
    code: 0,
    out:
      'Task 1: checked by `node test/f1.test.js`; model haiku (mechanical).\n' +
      'Task 2: checked by `node test/f2.test.js`; model haiku (mechanical).\n' +
      'This plan is small, so `--inline` suits it: no implementers, the same checks, one review at the end.\n' +
      'good.md (2 tasks): clean.\n',
  });
});

test('JSON from standard input', () => {
  expect(project.json('lint -', { input: planText(1) })).toMatchObject({
    files: [
      { path: '-', kind: 'plan', tasks: [{ id: '1', title: 'Multiply by 1', line: 9 }], phases: [], findings: [] },
    ],
  });
});

test('annotations under GitHub Actions name the file from the top, escaped', () => {
  const { out } = project.pawl('lint plans/a,b.md', {
    cwd: 'docs',
    env: { GITHUB_ACTIONS: 'true', GITHUB_WORKSPACE: project.root },
  });
  expect(out).toMatch(
    /^::error file=docs\/plans\/a%2Cb\.md,line=39,endLine=39,title=placeholder\/marker::"TBD, 50%25 sure"/,
  );
});

test.each([
  ['lint empty.md', 1, 'The file is empty.'],
  ['lint picture.md', 1, 'The file is binary'],
  ['lint docs/plans/README.md', 1, 'The plan has no tasks.'],
  ['lint huge.md', 2, 'over the 10 MB limit'],
  ['lint gone.md', 2, 'There is no file gone.md.'],
  ['lint', 2, 'Name a file or a folder'],
  ['lint --kind spek empty.md', 2, 'Did you mean spec?'],
])('%s names the cause', (command, code, cause) => {
  truncateSync(join(project.root, 'huge.md'), 11 * 2 ** 20);
  expect(project.pawl(command)).toMatchObject({ code, all: expect.stringContaining(cause) });
});

test.each([
  ['file', undefined, 'doc.md is missing.'],
  ['file', '\n', 'doc.md is empty.'],
  ['file', '# A\n\n```js\nconst a', 'doc.md is cut short inside a code block.'],
  ['file', '# A\n\nText.\n\n## B\n', 'doc.md is cut short after a heading.'],
  ['file', '# A\n\nIt is kept in the', 'doc.md is cut short in mid-sentence.'],
  ['file', '| a | b |\n|---|---|\n| 1', 'doc.md is cut short in a table.'],
  ['file', 'See [b](gone.md#top).', 'doc.md:1 links to gone.md, which does not exist.'],
  ['file', '# A\n\n[a](here%20too.md) [b](#a) [c](https://example.com/x.md) `[d](gone.md)` TBD\n\nMIT', undefined],
  ['spec', '# A\n\nLimit: TBD\n', expect.stringContaining('doc.md:3 error placeholder/marker')],
  ['plan', planText(1), undefined],
])('a %s that holds %j', (kind, text, fault) => {
  const { root } = makeProject({ 'here too.md': 'x', ...(text && { 'doc.md': text }) }, { init: false });
  expect(documents.artifactFaults({ ...input('', { root, path: 'doc.md' }), kind })).toEqual(fault ? [fault] : []);
});
