import { cpSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { nativePath } from '../../src/hosts/cursor/folders.ts';
import { cursorEditor, hooksOf, runHook } from '../support/cursor-editor.mjs';
import { makeProject, PLUGIN, scratch } from '../support/project.mjs';
import { startedPlan } from '../support/started.mjs';

const PAYLOADS = join(PLUGIN, 'tests/payloads/cursor');
const hooks = hooksOf(PLUGIN);
const [anyHook] = hooks.beforeShellExecution;

/** The keys that Cursor honours in the answer to each event. */
const HONOURED = {
  sessionStart: ['additional_context'],
  beforeSubmitPrompt: ['additional_context'],
  postToolUse: ['additional_context'],
  postToolUseFailure: ['additional_context'],
  preToolUse: ['permission', 'user_message', 'agent_message', 'updated_input'],
  beforeShellExecution: ['permission', 'user_message', 'agent_message'],
  subagentStart: ['permission', 'user_message', 'agent_message'],
  stop: ['followup_message'],
};

const filesUnder = (folder) =>
  readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => join(entry.parentPath, entry.name));

test('every captured payload gets a valid answer in a run, and the email address is stored nowhere', async () => {
  const { project } = await startedPlan({ open: cursorEditor, session: '11111111-1111-4111-8111-111111111111' });
  const files = filesUnder(PAYLOADS);
  expect(files.length).toBe(46);
  for (const file of files) {
    const input = readFileSync(file, 'utf8').replaceAll('/home/dev/app', project.root);
    const event = JSON.parse(input.trim()).hook_event_name;
    const where = { workspace: project.root, env: project.env };
    const { answer, stderr } = runHook(hooks[event]?.[0] ?? anyHook, event, input, where);
    expect(HONOURED[event] ?? [], file).toEqual(expect.arrayContaining(Object.keys(answer)));
    expect(answer.permission, file).toBeUndefined();
    expect(stderr, file).not.toContain('failed');
  }
  const stored = [...filesUnder(project.home), ...filesUnder(join(project.root, '.pawl'))];
  expect(stored.filter((file) => /(dev|someone)@example/.test(readFileSync(file, 'utf8')))).toEqual([]);
});

test('input that is no payload gets an empty answer', () => {
  const { env } = makeProject();
  for (const input of [
    '',
    'not json',
    '[]',
    'null',
    '{"hook_event_name":"constructor"}',
    '{"hook_event_name":"stop"',
  ]) {
    expect(runHook(anyHook, 'beforeShellExecution', input, { env }).answer, input).toEqual({});
  }
  for (const name of Object.keys(hooks).filter((each) => !/^(sessionStart|beforeSubmitPrompt)$/.test(each))) {
    const input = JSON.stringify({ hook_event_name: name, workspace_roots: 7, tool_input: 'x', tool_name: 'Task' });
    expect(runHook(anyHook, name, input, { env }), name).toEqual({ answer: {}, stderr: '' });
  }
});

test('a refusal is given behind one or two BOMs, whatever the roots are', async () => {
  const { project, editor } = await startedPlan({ open: cursorEditor });
  const payload = { hook_event_name: 'beforeShellExecution', conversation_id: editor.session, cwd: '', unknown: {} };
  const other = makeProject().root;
  for (const [bom, roots, workspace] of [
    ['\ufeff', [project.root]],
    ['\ufeff\ufeff', [scratch(), other, project.root]],
    ['', [], project.root],
  ]) {
    const input = bom + JSON.stringify({ ...payload, workspace_roots: roots, command: 'pawl waive "간단해서"' });
    const { answer } = runHook(anyHook, payload.hook_event_name, input, { workspace, env: project.env });
    expect(answer).toMatchObject({ permission: 'deny', user_message: expect.stringContaining('waive 간단해서') });
    expect(answer.agent_message).toBe(answer.user_message);
  }
});

test('with no root at all, the folder that the hook runs in is not taken for the project', async () => {
  const { project, editor } = await startedPlan({ open: cursorEditor });
  const input = { hook_event_name: 'beforeShellExecution', conversation_id: editor.session, command: 'pawl waive x' };
  const { out } = project.run('node', [join(PLUGIN, 'hooks/run.cjs'), 'cursor'], {
    input: JSON.stringify({ ...input, cwd: '', workspace_roots: ['.'] }),
  });
  expect(out).toBe('{}');
});

test('a Windows root is read with its drive letter in either case', () => {
  for (const root of ['/c:/Users/dev/app', '/C:/Users/dev/app', 'c:/Users/dev/app'])
    expect(nativePath(root, 'win32')).toBe('C:/Users/dev/app');
  expect(nativePath('/c:/Users/dev/app', 'linux')).toBe('/c:/Users/dev/app');
});

test('hooks need only Node, and run from a folder with a space, a dot and Chinese in its name', async () => {
  const plugin = join(scratch(), "张 伟's.plugins", 'pawl');
  for (const part of ['.cursor-plugin', 'bin', 'dist', 'hooks', 'skills', 'plugin.json'])
    cpSync(join(PLUGIN, part), join(plugin, part), { recursive: true });
  const project = makeProject();
  const editor = cursorEditor(project, { plugins: [plugin] });
  const launcher = (await editor.start()).context.match(/as `(.*)`/)[1];
  expect((await editor.shell(`${launcher} start bug-fix "修复 결제 バグ"`)).permission).toBe('allow');

  await editor.start('compact');
  expect((await editor.prompt('继续')).context).toContain('bug-fix: 修复 결제 バグ');
  for (const { command } of Object.values(hooks).flat())
    expect(command).toMatch(/^node "\$\{CURSOR_PLUGIN_ROOT\}\/hooks\/run\.cjs" cursor \w+$/);
});

test('a state folder that cannot be written blocks nothing', async () => {
  const project = makeProject();
  mkdirSync(join(project.home, '.local'));
  writeFileSync(join(project.home, '.local/state'), '');
  const editor = cursorEditor(project);
  expect((await editor.start()).notice).toContain('A Pawl hook failed and let the action through');
  expect((await editor.classify('git push --force origin main')).permission).toBe('deny');
  expect(await editor.shell('npm test')).toMatchObject({ permission: undefined, code: 0 });
});
