import { expect, test } from 'vitest';
import { claudeEditor } from '../support/claude-editor.mjs';
import { cursorEditor } from '../support/cursor-editor.mjs';
import { mainTexts } from '../support/host.mjs';
import { PLAN_PATH, passReviews } from '../support/plans.mjs';
import { drivenProject, taskFiles } from './driven.mjs';
import { drivenFromEditor } from './from-editor.mjs';

test('started from Claude Code, it uses Claude Code for its agents and wakes the model once', async () => {
  const { project, result } = await drivenFromEditor(1);
  const texts = mainTexts(result);
  expect(project.json('status'), texts.slice(1).join('\n---\n')).toMatchObject({ state: 'complete', caveats: [] });
  expect(texts.at(-1)).toContain('Pawl: complete');
  expect(texts.length).toBeLessThanOrEqual(4);
});

test('the editor takes a run over from the driver and hands it back', async () => {
  const project = drivenProject(1, { 'task-1 spec-review': [{ error: 'Please log in' }] });
  const editor = claudeEditor(project);
  await editor.start();
  expect((await editor.classify(`pawl drive ${PLAN_PATH}`)).permission).toBeUndefined();
  expect((await editor.shell(`pawl drive ${PLAN_PATH}`)).output).toContain('signed out');
  await passReviews(editor);
  expect(editor.pawl(['drive']).out).toContain('Pawl: complete');
  expect(project.labels()).toEqual(['task-1 implement', 'task-1 spec-review', 'final-review']);
});

test('an editor that hides a subagent’s result is told to have Pawl run the review', async () => {
  const project = drivenProject(1);
  const editor = cursorEditor(project);
  await editor.start();
  await editor.shell(`pawl start ${PLAN_PATH} --inline`);
  project.write(taskFiles(1));
  project.commit();
  expect((await editor.shell('pawl check')).output).toContain('drive --review');
  await editor.shell('pawl drive --review');
  expect(editor.next()).toMatchObject({ state: 'complete', caveats: [] });
});

test('in an agent that Pawl runs, hooks guard and do nothing else', async () => {
  const project = drivenProject(1);
  const { run } = project.json(['start', PLAN_PATH]);
  const agent = claudeEditor(project, { env: { PAWL_AGENT: 'implementer', PAWL_AGENT_RUN: run } });
  expect((await agent.start()).context).toBe('');
  expect((await agent.prompt('Fix the bug in the cart.')).context).toBe('');
  expect(await agent.classify('git push --force origin main')).toMatchObject({ permission: 'deny' });
  await agent.write('src/a.js', '1;\n');
  expect((await agent.stop()).hold).toBeFalsy();
  expect(project.pawl('report').out).toContain('May `git push --force origin main` run?');
});
