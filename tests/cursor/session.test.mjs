import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { shellResult } from '../../src/hosts/cursor/events.ts';
import { LAUNCHER, localise } from '../../src/hosts/cursor/wording.ts';
import { cursorEditor } from '../support/cursor-editor.mjs';
import { PLAN_PATH, planText } from '../support/plans.mjs';
import { makeProject, NODE_PROJECT, PAWL } from '../support/project.mjs';
import { startedPlan } from '../support/started.mjs';
import { recordsOf, sessionRecordsOf } from './records.mjs';

const started = (options) => startedPlan({ open: cursorEditor, ...options });
const ranShell = (command, fields) => ({ tool_name: 'Shell', tool_input: { command, cwd: '' }, ...fields });
const passed = (command, id) => ranShell(command, { tool_use_id: id, tool_output: '{"output":"","exitCode":0}' });

test('a session is told only where `pawl` is, once, whichever event comes first', async () => {
  const project = makeProject();
  const [slow, quick] = [cursorEditor(project), cursorEditor(project)];
  const path = `Run \`pawl\` as \`${LAUNCHER}\`.`;
  expect([(await slow.start()).context, (await slow.prompt('Hello')).context]).toEqual([path, '']);
  expect([(await quick.prompt('Hello')).context, (await quick.start()).context]).toEqual([path, '']);
  expect(project.has('.pawl')).toBe(false);
});

test('the run comes back once after a compaction, at the next event that can carry it', async () => {
  const { editor } = await started();
  expect((await editor.start('compact')).answers).toEqual([{}]);
  const { context } = await editor.shell('true');
  expect(context).toContain('Closed steps are done');
  expect(context).toContain('Task input: {"subagent_type":"implementer"');
  expect((await editor.shell('true')).context).toBe('');
});

test('a typed waiver counts once, and a follow-up is not the user', async () => {
  const { editor, project } = await started();
  await editor.hook('beforeSubmitPrompt', { prompt: '[Pawl] Run the tests.' });
  for (const _ of [1, 2]) await editor.hook('beforeSubmitPrompt', { prompt: '/waive not needed' });
  expect(recordsOf(project, 'waived')).toMatchObject([{ reason: 'not needed', via: 'typed' }]);
  const prompts = sessionRecordsOf(project, editor, 'prompted').map(({ text }) => text);
  expect(prompts).toEqual(['Build the multipliers, please.', '/waive not needed']);
});

test("Cursor is told to allow only Pawl's own harmless commands", async () => {
  const editor = cursorEditor(makeProject());
  for (const command of ['pawl next', `${LAUNCHER} status`, `"${PAWL}" show tdd`])
    expect((await editor.classify(command)).permission, command).toBe('allow');
  const others = ['ls', 'pawl verify -- ls', 'pawl next; ls', 'pawl next > out', 'node ./bin/pawl next'];
  for (const command of others) expect((await editor.classify(command)).answers, command).toEqual([{}]);
});

test('a repeated event is recorded once, and a repeated refusal stands', async () => {
  const { editor, project } = await started();
  const task = { tool_name: 'Task', tool_input: editor.next().dispatch, tool_use_id: 'task' };
  for (const _ of [1, 2]) await editor.hook('postToolUse', passed('npm test', 'a'));
  for (const _ of [1, 2]) await editor.hook('preToolUse', task);
  for (const _ of [1, 2]) expect((await editor.classify('pawl verdict pass')).permission).toBe('deny');
  expect([recordsOf(project, 'check').length, recordsOf(project, 'dispatched').length]).toEqual([1, 1]);
});

test('both shapes of a failed shell are a failure, and what never ran or never ended is no red', () => {
  const failure = (error_message, more) =>
    shellResult({ hook_event_name: 'postToolUseFailure', failure_type: 'error', error_message, ...more }).exit;
  const returned = (output) => shellResult({ hook_event_name: 'postToolUse', tool_output: JSON.stringify(output) });
  expect([failure('1 test failed'), returned({ output: '1 test failed', exitCode: 1 }).exit]).toEqual([1, 1]);
  expect(returned({ stdout: '3 passing', exitCode: 0 })).toEqual({ output: '3 passing', exit: 0 });
  for (const said of [
    'bash: line 1: jest: command not found',
    '(eval):1: command not found: jest',
    'sh: 1: jest: not found\n',
  ])
    expect([failure(said), returned({ output: said, exitCode: 1 }).exit], said).toEqual([127, 127]);
  expect(failure('--: line 1: ./check.sh: Permission denied')).toBe(126);
  expect(failure('Error: user 7: not found')).toBe(1);
  const unknown = [failure('', { failure_type: 'timeout' }), failure('', { is_interrupt: true }), returned({}).exit];
  expect(unknown).toEqual([undefined, undefined, undefined]);
});

test('consent is only ever typed', async () => {
  const { editor, project } = await started();
  const asked = await editor.shell('pawl waive not needed', { yes: true });
  expect(asked).toMatchObject({ permission: 'deny', reason: expect.stringContaining('`/waive not needed`') });
  expect([editor.pawl('waive not needed').code, recordsOf(project, 'waived')]).toEqual([1, []]);
});

test('two chats in one checkout each reach their own run', async () => {
  const project = makeProject();
  const chats = [cursorEditor(project), cursorEditor(project)];
  for (const [n, chat] of chats.entries()) {
    await chat.start();
    await chat.shell(`pawl start ${['bug-fix', 'investigation'][n]} Look`);
  }
  const [first, second] = chats.map((chat) => chat.next().run);
  expect([first, second, first === second]).toEqual([expect.anything(), expect.anything(), false]);
});

test('after a `cd` to the worktree, a command with an empty cwd is placed there', async () => {
  const project = makeProject({ ...NODE_PROJECT, [PLAN_PATH]: planText(1) });
  const worktree = join(project.root, '..', 'feature');
  project.git('worktree', 'add', '-qb', 'feature', worktree);
  const editor = cursorEditor(project);
  await editor.start();
  await editor.shell(`cd ${worktree} && pawl start ${PLAN_PATH}`);
  expect((await editor.classify('git commit -m Work')).answers).toEqual([{}]);
  await editor.hook('postToolUse', passed(`cd "${project.root}"`, 'b'));
  expect((await editor.classify('git commit -m Work')).reason).toContain(`belongs in ${worktree}`);
});

test('with no id in the shell, a run is bound to the chat that started it, or that goes on with it', async () => {
  const project = makeProject({ ...NODE_PROJECT, [PLAN_PATH]: planText(1) });
  const [first, second] = [1, 2].map(() => cursorEditor(project, { ids: false }));
  first.pawl(`start ${PLAN_PATH}`);
  await first.shell('pawl next');
  await second.shell('pawl status');
  expect((await first.shell('pawl start bug-fix other')).output).toContain('is still open');
  await second.agent(second.next().dispatch, () => 'STATUS: BLOCKED');
  expect(recordsOf(project, 'bound').map(({ session }) => session)).toEqual([first.session, second.session]);
});

test('PAWL=off and /off silence every hook', async () => {
  const project = makeProject();
  expect((await cursorEditor(project, { env: { PAWL: 'off' } }).start()).answers).toEqual([{}]);
  expect(existsSync(join(project.home, '.local'))).toBe(false);
  const editor = cursorEditor(project);
  expect((await editor.prompt('/off')).answers).toEqual([{}]);
  expect((await editor.classify('pawl next')).answers).toEqual([{}]);
});

test('a message spells out the path once and drops the prefix, outside data', () => {
  const data = '<pawl-data>\nType `/pawl:waive` or `pawl done`.\n</pawl-data>';
  expect(localise(`${data}\nAsk for \`/pawl:waive\`, or \`pawl next\`, then \`pawl done\`.`)).toBe(
    `${data}\nAsk for \`/waive\`, or \`${LAUNCHER} next\`, then \`pawl done\`.`,
  );
  expect(localise('<pawl-data>\ncut short `pawl next`')).toBe('<pawl-data>\ncut short `pawl next`');
  expect(localise("cd '/a b' && pawl verify -- x")).toBe(`cd '/a b' && ${LAUNCHER} verify -- x`);
  expect(localise('One `pawl:explorer`; /srv/pawl:x stays, and pawl next too.')).toBe(
    'One `explorer`; /srv/pawl:x stays, and pawl next too.',
  );
});
