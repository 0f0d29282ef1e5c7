import { expect, test } from 'vitest';
import { plainWords } from '../../src/lib/shell/check-line.ts';
import { claudeEditor } from '../support/claude-editor.mjs';
import { PLAN_PATH } from '../support/plans.mjs';
import { makeProject } from '../support/project.mjs';
import { startedPlan } from '../support/started.mjs';

test.each([
  ['python3 -m pytest -q --tb=no', 'pytest'],
  ['.venv/bin/pytest -xv tests/a.py', 'pytest tests/a.py'],
  ['pytest -k cart', 'pytest -k cart'],
  ['python3 -m unittest -v', 'python -m unittest'],
  ['python tool.py -v', 'python tool.py -v'],
  ['npm run -s test', 'npm test'],
  ['go test -v ./...', 'go test ./...'],
])('%s is the check %s', (typed, key) => {
  expect(plainWords(typed.split(' ')).join(' ')).toBe(key);
});

test('a check that does not count is said not to, at once and once', async () => {
  const editor = claudeEditor(makeProject());
  await editor.shell('pawl start bug-fix && pawl done seen');
  await editor.write('test/cart.test.js', "require('../cart.js');");
  expect((await editor.shell('npm test 2>&1 | tail -5')).context).toContain('cannot tell how `npm test` ended');
  expect((await editor.shell('npm test | tail')).context).toBe('');
  await editor.shell('node --test test/cart.test.js');
  await editor.write('cart.js', '');
  expect((await editor.shell('npm test')).context).toContain('Run `pawl check` (node --test test/cart.test.js)');
  expect((await editor.shell('npm test')).context).toBe('');
});

test('a plan can be started again in another mode before any work', async () => {
  const { editor } = await startedPlan();
  expect(editor.json(`start ${PLAN_PATH} --inline`).dispatch).toBeUndefined();
  expect(editor.pawl(`start ${PLAN_PATH} --inline`).code).toBe(1);
});

test("the router is quiet in the host's plan mode", async () => {
  const editor = claudeEditor(makeProject());
  const prompt = 'execute docs/plans/coupons.md';
  expect((await editor.hook('UserPromptSubmit', { prompt, permission_mode: 'plan' })).context).toBe('');
  expect((await editor.prompt(prompt)).context).toContain('subagent-driven-development');
});

test('under a contract a question is parked, until the user is back', async () => {
  const editor = claudeEditor(makeProject());
  await editor.shell(
    'pawl start autonomous-run "Add a.js" && pawl contract --until "test -f a.js" --way-out "Stop if stuck"',
  );
  const ask = () => editor.hook('PreToolUse', { tool_name: 'AskUserQuestion', tool_input: {} });
  expect(await ask()).toMatchObject({ permission: 'deny', reason: expect.stringContaining('pawl park') });
  await editor.prompt('I am back.');
  expect((await ask()).permission).toBeUndefined();
});
