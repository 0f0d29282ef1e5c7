import { expect, test } from 'vitest';
import { causeOf } from '../../src/features/task-plans/failures.ts';
import { claudeEditor } from '../support/claude-editor.mjs';
import { makeProject, NODE_PROJECT } from '../support/project.mjs';
import { PLAN, startedTaskPlan } from './fixtures.mjs';

const files = { 'connect.js': 'throw new Error(`connect ECONNREFUSED after ${process.pid} ms`);' };
const advice = async (editor, command) => (await editor.shell(command)).context;
const ledger = (project) => project.run('sh', ['-c', 'cat .pawl/runs/*/ledger.jsonl']).out;

test('the advice rises, and the third failure from one cause goes to the user', async () => {
  const { project, editor } = await startedTaskPlan({ files });
  expect(await advice(editor, 'node connect.js')).toBe('Attempt 1 failed. Find the cause and fix that.');
  expect(await advice(editor, 'cat nothing.txt')).toContain('Attempt 1');
  expect(await advice(editor, 'node connect.js')).toBe(
    'Attempt 2 failed from the same cause. It was a repeat on unchanged code. Try another way.',
  );
  const third = await editor.shell('node connect.js --again');
  expect(third.context).toMatch(
    /question the premise.*decision needed[\s\S]*3\. node connect\.js --again \(exit 1\)\nError: .*ECONNREFUSED/,
  );
  expect(third.notice).toContain('3 attempts failed from one cause');
  expect(project.read('progress.md').match(/(?<=^- Errors \().*?(?=\))/gm)).toEqual([
    'attempt 1',
    'attempt 1',
    'attempt 2, on unchanged code',
    'attempt 3',
  ]);
  expect(ledger(project)).not.toContain('"parked"');
  await editor.prompt('I started the server. Try again.');
  expect(await advice(editor, 'node connect.js')).toContain('Attempt 1');
});

test('with nobody there it is parked, once, in any kind of run', async () => {
  const project = makeProject({ ...NODE_PROJECT, ...files });
  const editor = claudeEditor(project, { attended: false });
  expect(await advice(editor, 'node connect.js')).toBe('');
  expect((await editor.shell('pawl start investigation why')).code).toBe(0);
  const said = [];
  for (let n = 0; n < 4; n++) said.push(await advice(editor, 'node connect.js'));
  expect(said.map((text) => text.includes('parked'))).toEqual([false, false, true, false]);
  expect(ledger(project).match(/"parked"/g)).toHaveLength(1);
});

test('a pass starts the count again, and a change is not called a repeat', async () => {
  const { editor } = await startedTaskPlan({ files });
  await editor.shell('node connect.js');
  await editor.write('other.js', '');
  expect(await advice(editor, 'node connect.js')).toBe('Attempt 2 failed from the same cause. Try another way.');
  await editor.write('connect.js', '');
  await editor.shell('node connect.js');
  await editor.write('connect.js', files['connect.js']);
  expect(await advice(editor, 'node connect.js')).toContain('Attempt 1');
});

test('a search with no match, a refusal by Pawl and a deliberate red are not failures', async () => {
  const { project, editor } = await startedTaskPlan({
    plan: PLAN.replace('Read the retry rules', 'Write a failing test'),
  });
  await editor.write('test/new.test.js', 'throw new Error("not yet");');
  const commands = [
    'grep -r absent test',
    'cd test && git grep absent',
    'cat package.json | grep absent',
    'test -f absent',
    'pawl done',
    'npm test',
    'npm test',
    'npm test',
  ];
  for (const command of commands) expect(await editor.shell(command), command).toMatchObject({ code: 1, context: '' });
  expect(project.read('progress.md')).not.toContain('Errors');
});

test('a new test that fails is taken for a red, until it is run again unchanged', async () => {
  const { editor } = await startedTaskPlan();
  await editor.write('test/new.test.js', 'throw new Error("not yet");');
  expect(await advice(editor, 'npm test')).toBe('');
  expect(await advice(editor, 'npm test')).toContain('Attempt 2');
  expect(await advice(editor, 'npm test')).toContain('Attempt 3');
});

test('a playbook’s red is not a failure', async () => {
  const editor = claudeEditor(makeProject({ ...NODE_PROJECT, 'test/bug.test.js': 'throw new Error("bug");' }));
  await editor.shell('pawl start bug-fix crash');
  expect(await advice(editor, 'npm test')).not.toContain('Attempt');
});

test('pawl verify climbs the same ladder, with hooks or without', async () => {
  const { editor } = await startedTaskPlan({ files });
  expect(editor.pawl('verify -- node connect.js').err).toContain('Attempt 1');
  expect(await editor.shell('pawl verify -- node connect.js')).toMatchObject({
    output: expect.stringContaining('Attempt 2'),
    context: '',
  });
});

test('causes differ by error and by test, not by times or line numbers', () => {
  const cause = (output, command = 'npm test') => causeOf(command, output).cause;
  const run = (name, ms) =>
    `✖ ${name} (${ms}ms)\nAssertionError: not equal\n    at a.js:${ms}:1\nnpm error Test failed`;
  expect(cause(run('adds', 3))).toBe(cause(run('adds', 41), 'node --test'));
  expect(cause(run('adds', 3))).not.toBe(cause(run('divides', 3)));
  expect(cause('', 'make a')).not.toBe(cause('', 'make b'));
  expect(causeOf('pytest', 'collected 3\nE   KeyError: "id"\n1 failed').error).toBe('E KeyError: "id"');
});
