import { expect, test } from 'vitest';
import { BUILDS, cursorEditor } from '../support/cursor-editor.mjs';
import { makeProject, projectAt } from '../support/project.mjs';

const BRIEF =
  '--goal Tax --paths tax.js --context none --acceptance Works --verify true --time 9m --forbid none --report Short';

test.each(Object.keys(BUILDS))('a unit is built, verified and closed on a Cursor %s', async (build) => {
  const project = makeProject();
  const editor = cursorEditor(project, { sends: BUILDS[build] });
  await editor.start();
  await editor.prompt('Coordinate the taxes.');
  await editor.shell('pawl start orchestrate Taxes');
  expect((await editor.write('tax.js', '1\n')).ran).toBe(false);
  const { dispatch, worktree } = editor.json(`unit add tax ${BRIEF}`);
  await editor.agent(dispatch, async (owner) => {
    expect((await owner.write(`${worktree}/tax.js`, '1\n')).ran).toBe(true);
    projectAt(worktree, project.env).commit('Add the tax');
    return 'STATUS: DONE';
  });
  const verify = editor.json('unit verify tax').dispatch;
  await editor.agent(verify, async (verifier) => {
    const command = project.read(verify.prompt.split('\n')[1]).match(/`(node .* unit verdict tax \w+) "LINE"/)[1];
    expect((await verifier.shell(`${command} "CHECKED: tests" "VERDICT: pass"`)).output).toContain('Recorded');
    return 'CHECKED: tests\nVERDICT: pass';
  });
  expect(editor.pawl('unit done tax').all).toContain('tax is done.');
});
