import { expect, test } from 'vitest';
import { ghTest, hostedProject } from '../pr/github.mjs';
import { bash, newText, textOf, tool } from '../support/drive.mjs';
import { driveHost, mainTexts, readBrief, write } from '../support/host.mjs';
import { makeProject } from '../support/project.mjs';

const dispatch = (request) =>
  tool('Agent', { ...JSON.parse(newText(request).match(/Agent input: (\{.*\})/)[1]), run_in_background: false });

ghTest("an author's own merge is refused, and goes through once someone else has passed it", async () => {
  const { project, github } = await hostedProject();
  project.git('switch', '-qc', 'tax');
  github.open(12, undefined, { headRefName: 'tax' });
  let mergedUnverified;
  const result = await driveHost(project, {
    env: project.env,
    prompt: ['Add the tax, and ship it.', '/pawl:grant merge 12'],
    script: [
      write(project.root, 'tax.js', 'exports.tax = (n) => n / 5;\n'),
      bash('npm test'),
      bash('git add tax.js && git commit -qm "Add the tax" && git push -q origin tax && pawl start shipping'),
      'May I merge it?',
      bash('gh pr merge 12 --squash'),
      bash('pawl pr merge 12'),
      () => {
        mergedUnverified = github.merges();
        return bash('pawl pr verify 12');
      },
      dispatch,
      bash('pawl pr merge 12'),
      'Merged.',
    ],
    agents: { '-verify.md': [readBrief, 'CHECKED: tests\nVERDICT: pass'] },
  });
  const texts = mainTexts(result);
  expect(texts[5]).toContain('The one way to merge is `pawl pr merge 12`');
  expect(texts[6]).toContain('#12 was not merged.\nNobody but its author has passed it');
  expect(mergedUnverified).toEqual([]);
  expect(texts[9]).toContain('Merged #12');
  expect(github.merges()).toHaveLength(1);
  expect(project.pawl('report').out).toContain('pass (observed, by ');
});

test('a coordinator cannot write code or dispatch half a brief, and its owner gets the standing orders', async () => {
  const project = makeProject();
  const options =
    '--goal Tax --paths tax.js --context none --acceptance Works --verify "npm test" --time 9m --forbid none --report Short';
  const result = await driveHost(project, {
    script: [
      bash('pawl start orchestrate Taxes'),
      write(project.root, 'tax.js', '1\n'),
      tool('Agent', { subagent_type: 'general-purpose', description: 'tax', prompt: 'Goal: add the tax' }),
      bash(`pawl unit add tax ${options} && pawl unit order "Keep vendor/ as it is."`),
      dispatch,
      'Waiting.',
    ],
    agents: { 'tax-unit.md': [readBrief, write(project.root, '.worktrees/unit-tax/tax.js', '1\n'), 'STATUS: DONE'] },
  });
  const texts = mainTexts(result);
  expect(texts[2]).toContain('The coordinator writes no code');
  expect(texts[3]).toContain('The brief lacks: Paths, Context');
  expect(textOf(result.requests.find(({ kind }) => kind === 'sub').body.messages)).toContain(
    '- Keep vendor/ as it is.',
  );
  expect([project.has('tax.js'), project.has('.worktrees/unit-tax/tax.js')]).toEqual([false, true]);
  expect(project.json('unit').units).toMatchObject([{ name: 'tax', state: 'reported', status: 'DONE' }]);
});
