import { join } from 'node:path';
import { expect, test } from 'vitest';
import { bash, newText, tool } from '../support/drive.mjs';
import { driveHost, mainTexts, obedient, readBrief } from '../support/host.mjs';
import { PLAN_PATH, planText } from '../support/plans.mjs';
import { makeProject, NODE_PROJECT, projectAt, scratch } from '../support/project.mjs';

test("in manual mode Pawl's own commands and briefs need no approval, and nothing else is allowed", async () => {
  const main = makeProject({ ...NODE_PROJECT, [PLAN_PATH]: planText(1) });
  const worktree = projectAt(join(scratch(), 'linked'), main.env);
  main.git('worktree', 'add', '-qb', 'linked', worktree.root);
  const result = await driveHost(worktree, {
    mode: 'default',
    allow: [],
    script: [
      tool('Read', { file_path: join(main.root, 'run-tests.js') }),
      bash('pawl verify -- touch made'),
      bash(`pawl start ${PLAN_PATH}`),
      ...obedient({ turns: 1 }),
    ],
    agents: { 'task-1-implement': [readBrief, 'STATUS: BLOCKED'] },
  });
  expect(mainTexts(result)[1]).not.toContain('readdirSync');
  expect(worktree.has('made')).toBe(false);
  expect(newText(result.requests.filter(({ kind }) => kind === 'sub')[1])).toContain('Multiply by 1');
});

test('saving or editing a plan is linted, and every second image asks for findings', async () => {
  const png = Buffer.from(
    'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==',
    'base64',
  );
  const project = makeProject({ ...NODE_PROJECT, [PLAN_PATH]: planText(1), 'a.png': png, 'b.png': png });
  const read = (path) => tool('Read', { file_path: join(project.root, path) });
  const edit = tool('Edit', {
    file_path: join(project.root, PLAN_PATH),
    old_string: '**Step 5: Commit**',
    new_string: '**Step 5: TBD**',
  });
  const script = [
    read(PLAN_PATH),
    edit,
    bash('pawl plan Look && pawl start task_plan.md'),
    read('a.png'),
    read('b.png'),
  ];
  const texts = mainTexts(await driveHost(project, { script }));
  expect(texts[2]).toContain('placeholder/marker');
  expect(texts.map((text) => text.includes('Save what you found'))).toEqual([false, false, false, false, false, true]);
});
