import { expect, test } from 'vitest';
import { numbered, SHOP } from '../process/session.mjs';
import { bash, newText } from '../support/drive.mjs';
import { BACKGROUND, driveHost, mainTexts, notices, obedient, write } from '../support/host.mjs';
import { makeProject } from '../support/project.mjs';

const EDIT = bash("echo 'exports.limit = 20;' > src/cart.js");

test.each([
  ['a question', ['A function with its scope.'], 1],
  ['an edit and the tests', [EDIT, bash('npm test'), 'Done.'], 3],
  ['an edit alone, by a model that ignores the hold', [EDIT, 'Done.', 'Still done.', 'Unused.'], 3],
])('%s takes the turns that it should', async (_, script, turns) => {
  const texts = mainTexts(await driveHost(makeProject(SHOP), { prompt: 'set the limit to 20', script }));
  expect(texts).toHaveLength(turns);
  expect(texts.filter((text) => text.includes('No passing check'))).toHaveLength(script.length > turns ? 1 : 0);
});

test.each([false, true])(
  'a sensitive change gets its review, with the whole diff (background: %s)',
  async (background) => {
    const project = makeProject(SHOP);
    const result = await driveHost(project, {
      env: background ? BACKGROUND : {},
      prompt: 'set the tries to 4',
      script: [
        write(project.root, 'src/auth-rules.js', numbered(2000)),
        bash('npm test'),
        'Done.',
        ...obedient({ background, turns: 5 }),
      ],
      agents: { 'The reason for this review': ['VERDICT: pass'] },
    });
    const reviews = result.requests.filter(({ kind }) => kind === 'sub').map(newText);
    expect(reviews).toEqual([expect.stringContaining('+exports.n1999 = 1999;')]);
    expect(mainTexts(result).join()).not.toContain('The reason for this review');
    expect(notices(result).join()).not.toContain('no passing review');
    expect(project.has('.pawl')).toBe(false);
  },
);

test('a prompt brings its principle, one edit is held, and an unread citation is shown', async () => {
  const project = makeProject(SHOP);
  const result = await driveHost(project, {
    prompt: 'the cart total is wrong. subtract before you add',
    script: [
      ...['a', 'b', 'c', 'd', 'd', 'e'].map((name) => write(project.root, `${name}.js`, '1;\n')),
      bash('npm test'),
      'Done, per subtract-before-you-add and build-the-lever.',
    ],
  });
  const texts = mainTexts(result);
  expect(texts[0]).toContain('The principle subtract-before-you-add:');
  expect(texts.map((text) => text.includes('no run is open')).flatMap((held, n) => (held ? [n] : []))).toEqual([4]);
  expect(project.has('d.js')).toBe(true);
  expect(notices(result).join()).toContain('cites build-the-lever, which');
});
