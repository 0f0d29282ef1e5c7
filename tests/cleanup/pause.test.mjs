import { expect, test } from 'vitest';
import { claudeEditor } from '../support/claude-editor.mjs';
import { makeProject } from '../support/project.mjs';
import { startedPlan } from '../support/started.mjs';

const NOTE =
  'Intent: multipliers\nProgress: half of task 1\nVerified: nothing\nNext: npm test\nFiles: src/half.js\nTraps: f1 is not f2';

async function paused() {
  const { project, editor } = await startedPlan();
  const { run } = editor.next();
  project.write({ 'src/half.js': 'exports.f1 = (\n' });
  expect(editor.pawl('start pause-safely').out).toContain('Not committed: src/half.js');
  expect((await editor.shell('git add src && git commit -qm "WIP: half"')).context).toContain('Write the resume note');
  expect(editor.pawl(['done', 'Intent: multipliers\nNext: npm test']).out).toContain(
    'lacks Progress: Verified: Files: Traps:',
  );
  expect(editor.pawl(['done', NOTE]).out).toContain('Pawl: complete');
  return { project, editor, run };
}

test('pause-safely interrupts a run, and the same session resumes it with the note', async () => {
  const { editor, run } = await paused();
  const { out } = editor.pawl('resume');
  expect(out).toContain('WIP: half');
  expect(editor.pawl(out.match(/`pawl (report --run \S+)`/)[1]).out).toContain(
    `Resume note\n${NOTE.replace(/^/gm, '- ')}`,
  );
  expect(editor.next()).toMatchObject({ run, state: 'active', step: { id: 'task-1' } });
});

test('session-pickup in a new session finds the paused run and hands over to it', async () => {
  const { project, run } = await paused();
  const editor = claudeEditor(project);
  await editor.start();
  editor.pawl('start session-pickup');
  expect(editor.json('report --list').runs.map(({ phase }) => phase)).toEqual(['paused', 'complete', 'open']);
  editor.pawl(['done', 'Task 1 is half done']);
  expect(editor.pawl(['done', 'The file does not parse yet']).out).toContain('Pawl: complete');
  expect(editor.json(`resume --run ${run}`)).toMatchObject({ run, state: 'active', step: { id: 'task-1' } });
});

test.each([...['opening-a-pr', 'babysit', 'shipping'], ...['session-pickup', 'pause-safely', 'worktree-cleanup']])(
  '%s has a way to its end in a repository with no remote and no tests',
  (playbook) => {
    const project = makeProject({ 'README.md': 'Shop\n' });
    let view = project.json(['start', playbook]);
    for (let turn = 0; view.step && turn < 6; turn++)
      view = project.json([playbook === 'opening-a-pr' && turn === 0 ? 'done' : 'skip', 'Nothing here']);
    expect(view.state).toBe(playbook === 'opening-a-pr' ? 'unverified' : 'complete');
  },
);

test.each(['orchestrate', 'autopilot-full', 'autopilot-stack'])(
  '%s with nothing to hand out is abandoned, not completed',
  (playbook) => {
    const project = makeProject({ 'README.md': 'Shop\n' });
    project.pawl(['start', playbook]);
    for (let turn = 0; turn < 3; turn++) project.pawl(['skip', 'Nothing here']);
    expect(project.json('next')).toMatchObject({ state: 'active', missing: [expect.stringContaining('pawl abandon')] });
    expect(project.json('abandon').state).toBe('abandoned');
  },
);
