import { chmodSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import {
  briefOf,
  buildTask,
  checkCommand,
  dispatch,
  fail,
  implement,
  PLAN_PATH,
  pass,
  passReviews,
  planText,
  sourceFile,
  taskText,
} from '../support/plans.mjs';
import { makeProject, NODE_PROJECT, scratch } from '../support/project.mjs';
import { startedPlan } from '../support/started.mjs';

async function atFinalCheck(files) {
  const all = await startedPlan({ tasks: 1, files });
  await buildTask(all.editor, 1);
  return all;
}

const kind = (editor) => editor.next().step?.kind;

describe('a pass counts for the code that it ran on', () => {
  test('not from a folder that only the shell knows, but through a link', async () => {
    const { editor, project } = await atFinalCheck();
    const other = makeProject(NODE_PROJECT).root;
    await editor.shell(`d='${other}'; cd "$d" && npm test`);
    await editor.shell(`cd '${other}' && cd . && cd - && npm test`);
    expect(kind(editor)).toBe('check');
    const link = join(scratch(), 'link');
    symlinkSync(project.root, link);
    await editor.shell(`cd ${link} && npm test`);
    expect(kind(editor)).toBe('final-review');
  });

  test('not for what a commit hook made of it', async () => {
    const { editor, project } = await atFinalCheck();
    project.write({ '.git/hooks/pre-commit': `#!/bin/sh\necho 'throw 1' >> ${sourceFile(1)}; git add src\n` });
    chmodSync(join(project.root, '.git/hooks/pre-commit'), 0o755);
    await editor.shell(`echo '// note' >> ${sourceFile(1)} && npm test && git commit -qam Note`);
    expect(kind(editor)).toBe('check');
  });

  test('and says so when the test script was narrowed', async () => {
    const { editor } = await atFinalCheck();
    await editor.shell('sed -i "s/run-tests.js/run-tests.js only-f1/" package.json && git commit -qam Narrow');
    await editor.shell('npm test');
    expect(editor.next().caveats).toContainEqual({ code: 'check-changed', text: expect.stringContaining('npm test') });
  });

  test('not once a file that the check wrote has been edited', async () => {
    const { editor, project } = await atFinalCheck({
      'run-tests.js': "require('fs').writeFileSync('config.js', String(Math.random()));",
    });
    await editor.shell('npm test');
    await editor.shell('npm test');
    expect(kind(editor)).toBe('final-review');
    project.write({ 'config.js': 'broken', 'test/__pycache__/a.pyc': '' });
    expect(editor.next().missing.join()).toMatch(/No passing check.*Not committed: config.js\./);
  });

  test('not once a submodule is edited, even one that git is told to ignore', async () => {
    const project = makeProject();
    project.git('-c', 'protocol.file.allow=always', 'submodule', 'add', '-q', makeProject().root, 'lib');
    project.git('config', 'submodule.lib.ignore', 'dirty');
    project.write({ [PLAN_PATH]: planText(1) });
    project.commit();
    project.pawl(`start ${PLAN_PATH} --inline`);
    project.write({ 'lib/run-tests.js': 'changed' });
    expect(project.json('next').missing.join()).toContain('Not committed: lib');
  });
});

test('a second final reviewer who fails the code opens the run again', async () => {
  const { editor } = await atFinalCheck();
  await editor.shell('npm test');
  const input = editor.next().dispatch;
  const slow = async () => (await editor.agent(input, pass)) && fail();
  await editor.agent(input, slow, { background: true });
  expect(editor.next()).toMatchObject({ state: 'active', step: { kind: 'fix' } });
});

describe("a plan's own lines", () => {
  const endingWith = (lines) => planText(1).replace(`Run: \`${checkCommand(1)}\`\nExpected: PASS`, lines);

  test.each([
    ['a summary with zero failures', `Run: \`${checkCommand(1)}\`\nExpected: Tests run: 3, Failures: 0, Errors: 0`],
    ['a red from another command than the check', 'Run: `npm test`\nExpected: PASS'],
    ['a chain that ends in a search', 'Run: `npm test && grep -rn legacy src/`\nExpected: no matches'],
  ])('%s can be satisfied', async (_, lines) => {
    const { editor } = await startedPlan({ plan: endingWith(lines) });
    await dispatch(editor, implement(1));
    expect(kind(editor)).toBe('spec-review');
  });
});

describe('editing the plan', () => {
  test('another task under the same number is a removal', async () => {
    const { editor, project } = await startedPlan();
    project.write({ [PLAN_PATH]: `${planText(1)}\n${taskText(7).replace('Task 7', 'Task 2')}` });
    expect(editor.next()).toMatchObject({ state: 'waiting', step: { title: 'Multiply by 2' } });
  });

  test('formatting reopens nothing; a reworded finished task waits its turn, and needs reviews but no new code', async () => {
    const { editor, project } = await startedPlan();
    await buildTask(editor, 1);
    project.write({ [PLAN_PATH]: project.read(PLAN_PATH).replaceAll('**Files:**\n-', '**Files:**\n\n*') });
    await dispatch(editor, implement(2));
    project.write({ [PLAN_PATH]: project.read(PLAN_PATH).replace('See it fail', 'Watch it fail') });
    expect(editor.next().step).toMatchObject({ id: 'task-2', kind: 'spec-review' });
    await passReviews(editor);
    await dispatch(editor, async ({ shell }) => (await shell(checkCommand(1))) && 'STATUS: DONE');
    expect(editor.next().step).toMatchObject({ id: 'task-1', kind: 'spec-review' });
    expect(briefOf(project, editor.next().dispatch)).toContain('edited since');
  });
});
