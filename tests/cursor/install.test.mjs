import { existsSync, lstatSync, mkdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { cursorEditor, hooksOf } from '../support/cursor-editor.mjs';
import { dispatch, implement, PLAN_PATH, pass, planText } from '../support/plans.mjs';
import { makeProject, NODE_PROJECT, PLUGIN, projectAt } from '../support/project.mjs';
import { recordsOf } from './records.mjs';

const localCopy = (project) => join(project.home, '.cursor/plugins/local/pawl');
const diagnosis = (project) => project.json('doctor').checks.find(({ name }) => name === 'cursor');
const shipped = (path) => readFileSync(join(PLUGIN, path), 'utf8');

test('the hooks file has a version, known events and anchored matchers, and no hook on a read', () => {
  const known = [
    ...['sessionStart', 'beforeSubmitPrompt', 'beforeShellExecution', 'preToolUse', 'postToolUse'],
    ...['postToolUseFailure', 'subagentStart', 'subagentStop', 'preCompact', 'stop'],
  ];
  expect(JSON.parse(shipped('hooks/cursor.json')).version).toBe(1);
  expect(Object.keys(hooksOf(PLUGIN))).toEqual(known);
  for (const event of known.filter((name) => name.includes('ToolUse'))) {
    const [{ matcher }] = hooksOf(PLUGIN)[event];
    expect(['Read', 'Grep', 'WriteShellStdin', 'Task'].filter((tool) => new RegExp(matcher).test(tool))).toEqual([
      'Task',
    ]);
  }
});

test('the bootstrap is an always-applied rule', () => {
  expect(shipped('rules/using-pawl.mdc')).toMatch(/\nalwaysApply: true\n---\n\nThe user's instructions win/);
});

test('install, doctor and uninstall touch only the local plugin folder', () => {
  const project = makeProject();
  const neighbour = join(dirname(localCopy(project)), 'other');
  mkdirSync(neighbour, { recursive: true });
  expect(diagnosis(project).detail).toContain('not installed');
  expect(project.pawl('install cursor').out).toContain('Reload the window');
  expect(project.pawl('install cursor').out).toContain('already installed');
  expect(diagnosis(project)).toMatchObject({
    ok: true,
    detail: expect.stringMatching(/^installed at .*cannot stop to ask/s),
  });

  rmSync(join(localCopy(project), 'dist/hook.cjs'));
  expect(diagnosis(project)).toMatchObject({ ok: false, detail: expect.stringContaining('does not answer') });
  project.pawl('install cursor');
  expect(diagnosis(project).ok).toBe(true);

  expect(project.pawl('uninstall cursor').out).toContain('Removed');
  expect(project.pawl('uninstall cursor').out).toContain('not installed');
  expect([existsSync(localCopy(project)), existsSync(neighbour)]).toEqual([false, true]);
});

test("an update and an uninstall keep the user's additions and changes", () => {
  const project = makeProject();
  const copy = projectAt(localCopy(project), project.env);
  project.pawl('install cursor');
  copy.write({ 'skills/own/SKILL.md': 'Mine.', 'agents/reviewer.md': 'Changed.' });
  expect(project.pawl('install cursor').out).toContain('agents/reviewer.md.yours');
  expect(copy.read('agents/reviewer.md')).toBe(shipped('agents/reviewer.md'));
  expect(project.pawl('install cursor').out).toContain('already installed');
  expect(project.pawl('uninstall cursor').out).toContain('Your own files are still in');
  expect([copy.read('skills/own/SKILL.md'), copy.read('agents/reviewer.md.yours'), copy.has('dist')]).toEqual([
    'Mine.',
    'Changed.',
    false,
  ]);
});

test('a link, which Cursor does not load, is replaced, and a clone is left alone', () => {
  const project = makeProject();
  mkdirSync(dirname(localCopy(project)), { recursive: true });
  symlinkSync(project.root, localCopy(project));
  expect(diagnosis(project).detail).toContain('is a link');
  project.pawl('install cursor');
  expect([lstatSync(localCopy(project)).isDirectory(), project.has('package.json')]).toEqual([true, true]);

  writeFileSync(join(localCopy(project), '.git'), '');
  for (const command of ['install cursor', 'uninstall cursor'])
    expect(project.pawl(command)).toMatchObject({ code: 2, err: expect.stringContaining('is a git clone') });
});

test('with Pawl installed in both editors, nothing is recorded or said twice', async () => {
  const project = makeProject({ ...NODE_PROJECT, [PLAN_PATH]: planText(1) });
  project.pawl('install cursor');
  const editor = cursorEditor(project, { plugins: [localCopy(project), PLUGIN] });
  expect((await editor.start()).context.split('\n').length).toBe(1);
  await editor.shell(`pawl start ${PLAN_PATH}`);
  const checked = (self) =>
    implement(1)({ ...self, shell: (line) => self.shell(line.replace(/^node .*/, 'pawl check')) });
  const { context } = await dispatch(editor, checked);
  expect(context.match(/Task input/g).length).toBe(1);
  await dispatch(editor, pass);
  const counts = ['check', 'dispatched', 'reported'].map((type) => recordsOf(project, type).length);
  expect(counts).toEqual([2, 2, 2]);

  // Cursor gives its own payloads to the commands of Claude Code's hooks file too.
  const [{ command }] = JSON.parse(shipped('hooks/hooks.json')).hooks.SessionStart[0].hooks;
  for (const name of ['sessionStart', 'SessionStart', 'stop']) {
    const input = JSON.stringify({ hook_event_name: name, cursor_version: '3.18.25', session_id: editor.session });
    const env = { CLAUDE_PLUGIN_ROOT: PLUGIN, CLAUDE_PROJECT_DIR: project.root };
    expect(project.run('sh', ['-c', command], { input, env }).out).toBe('{}');
  }
});
