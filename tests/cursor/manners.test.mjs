import { expect, test } from 'vitest';
import { cursorEditor } from '../support/cursor-editor.mjs';
import { COUNTING, setCount, TERMS } from '../support/night.mjs';
import { briefOf, PLAN_PATH, planText } from '../support/plans.mjs';
import { makeProject } from '../support/project.mjs';

async function opened(options, files) {
  const project = makeProject(files);
  const editor = cursorEditor(project, options);
  await editor.start();
  await editor.prompt('Add the constant.');
  return { project, editor };
}

test('a saved plan brings its findings back, and a clean or deleted one nothing', async () => {
  const { editor, project } = await opened();
  expect((await editor.write(PLAN_PATH, `${planText(1)}\nTODO: the rest\n`)).context).toContain('placeholder/marker');
  await editor.write(PLAN_PATH, planText(1));
  expect((await editor.write(PLAN_PATH, planText(2))).answers).toEqual([{}]);
  const gone = { tool_name: 'Delete', tool_input: { file_path: `${project.root}/docs/plans/gone.md` } };
  expect(await editor.hook('postToolUse', gone)).toMatchObject({ answers: [{}], notice: '' });
});

test('a stop is held once per prompt, however Cursor counts its follow-ups, and never after a cancel', async () => {
  const { editor } = await opened();
  await editor.write('src/a.js', 'exports.a = 1;\n');
  expect((await editor.stop({ status: 'aborted' })).answers).toEqual([{}]);
  expect((await editor.stop()).hold).toMatch(/^\[Pawl\] No passing check/);
  await editor.write('src/a.js', 'exports.a = 2;\n');
  expect((await editor.stop()).answers).toEqual([{}]);

  await editor.prompt('Make it three.');
  await editor.write('src/a.js', 'exports.a = 3;\n');
  expect((await editor.stop()).hold).toContain('No passing check');
});

test.each(['npm test', 'pawl verify -- npm test'])('a stop after `%s` is not held', async (check) => {
  const { editor } = await opened();
  await editor.write('src/a.js', 'exports.a = 1;\n');
  await editor.shell(check);
  expect((await editor.stop()).answers).toEqual([{}]);
});

test('the guard refuses, since Cursor may skip a question, with its whole reason in `user_message`', async () => {
  const command = 'git push --force origin main';
  const attended = await (await opened()).editor.classify(command);
  expect(attended).toMatchObject({ permission: 'deny', reason: expect.stringContaining(command) });
  for (const options of [{ attended: false }, { env: { PAWL_ATTENDED: '0' } }]) {
    const refused = await (await opened(options)).editor.classify(command);
    expect(refused).toMatchObject({ permission: 'deny', reason: expect.stringContaining('Nobody is there') });
  }
});

test('a sensitive change is reviewed from a brief that the hook supplies', async () => {
  const { editor, project } = await opened();
  await editor.write('src/auth/login.js', 'exports.allowed = true;\n');
  await editor.shell('npm test');
  const { hold } = await editor.stop();
  expect(hold).toContain('Task input');
  const input = JSON.parse(hold.match(/Task input: (.*)/)[1]);
  await editor.agent(input, () => 'VERDICT: pass');
  expect(briefOf(project, input)).toContain('+exports.allowed = true;');
  expect(await editor.stop()).toMatchObject({ answers: [{}], notice: '' });
});

test('a run under a contract is pushed on while it makes progress, and no longer', async () => {
  const { editor } = await opened({ attended: false }, COUNTING);
  await editor.shell('pawl start autonomous-run "Count to three"');
  await editor.shell(TERMS);
  for (const n of [1, 2]) {
    await editor.shell(`${setCount(n)} && git commit -qam Count`);
    await editor.shell('node check.js');
    expect((await editor.stop()).hold).toContain('The run is not finished');
  }
  expect(await editor.stop()).toMatchObject({ hold: '', notice: expect.stringContaining('Dead end') });
});
