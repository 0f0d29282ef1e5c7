import { expect, test } from 'vitest';
import { readProposal } from '../../src/features/drive/goals.ts';
import { claudeEditor } from '../support/claude-editor.mjs';
import { checkCommand } from '../support/plans.mjs';
import { drivenProject, taskFiles } from './driven.mjs';

const proposes = (goal, until, more = '') => ({ say: `${more}GOAL: ${goal}\nUNTIL: ${until}\nWHY: It helps.` });

test('a proposal is read as models write it', () => {
  expect(readProposal('I looked.\r\n\r\n**GOAL:** Add it.\r\n**UNTIL:** `npm test`\r\n')).toMatchObject({
    goal: 'Add it.',
    until: 'npm test',
  });
  expect(readProposal('GOAL: Add it.\nUNTIL:\n```sh\nnpm test\n```')).toMatchObject({ until: 'npm test' });
  expect(readProposal('GOAL: None.\nWHY: All is well.')).toMatchObject({ goal: '', why: 'All is well.' });
  expect(readProposal('GOAL: Make it nicer.')).toBeUndefined();
});

test('each goal has a condition that fails first and a branch of its own, and nothing is merged without a grant', () => {
  const project = drivenProject(1, {
    other: [
      proposes('Be nice', 'true'),
      proposes('Keep it green', 'npm test'),
      proposes('Add one', checkCommand(1), 'QUESTION: Drop Node 18?\n'),
      proposes('Add two', checkCommand(2)),
      { say: 'GOAL: none\nWHY: The rest is polish.' },
    ],
    'work-in-rounds step': [{ write: taskFiles(1) }, { say: 'It needs a licence.\nSTATUS: BLOCKED' }],
  });
  project.pawl(['start', 'open-order', 'Keep improving this']);
  project.pawl('contract --way-out Stop');
  expect(project.pawl('drive')).toMatchObject({ code: 1, out: expect.stringContaining('needs a budget') });
  project.pawl('contract --hours 1');
  project.write({ 'mine.js': '1;\n' });
  const { code, all } = project.pawl('drive');
  expect(all).toMatch(
    /cannot fail[\s\S]*passes already[\s\S]*complete on pawl-goal-1-add-one, not merged[\s\S]*unfinished on/,
  );
  expect(code, all).toBe(0);
  expect(project.git('branch', '--format=%(refname:short)')).toBe(
    'main\npawl-goal-1-add-one\npawl-goal-2-add-two\nwork',
  );
  expect(project.git('diff', '--name-only', 'work', 'pawl-goal-1-add-one')).toBe('src/f1.js\ntest/f1.test.js');
  expect([project.git('log', '--format=%s'), project.git('status', '--short')]).toEqual(['Begin', '?? mine.js']);
  expect(project.calls().at(-1).prompt).toMatch(/Add one \(complete[\s\S]*Drop Node 18\?[\s\S]*It needs a licence/);
});

test('with a grant a finished goal is merged, and the order ends at its budget', async () => {
  const script = { other: [proposes('Add one', checkCommand(1))], 'work-in-rounds step': [{ write: taskFiles(1) }] };
  const project = drivenProject(1, script);
  const editor = claudeEditor(project);
  await editor.start();
  editor.pawl(['start', 'open-order', 'Keep improving this']);
  editor.pawl(['contract', '--way-out', 'Stop', '--hours', '1', '--rounds', '1', '--allow', 'merge work']);
  expect(editor.pawl(['drive'])).toMatchObject({ code: 1, out: expect.stringContaining('must approve') });
  await editor.prompt('/pawl:approve');
  const { code, all } = editor.pawl(['drive']);
  expect(all).toMatch(/The limit of 1 round is used up[\s\S]*merged into work/);
  expect([code, project.git('ls-files', 'src')]).toEqual([1, 'src/f1.js']);
});
