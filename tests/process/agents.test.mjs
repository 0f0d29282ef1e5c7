import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { readEntry } from '../../src/features/playbooks/read-entry.ts';
import { cursorEditor } from '../support/cursor-editor.mjs';
import { makeProject, PLUGIN } from '../support/project.mjs';
import { startedPlan } from '../support/started.mjs';
import { SHOP } from './session.mjs';

const agents = JSON.parse(readFileSync(join(PLUGIN, 'dist/catalog.json'), 'utf8')).filter(
  ({ kind }) => kind === 'agent',
);

test('every agent declares a tier, one without is refused, and a setting overrides it (report 3)', async () => {
  expect(agents.filter(({ front }) => !front.model)).toEqual([]);
  const faults = [];
  readEntry('agent', 'agents/a.md', '---\nname: a\ndescription: A.\nmodel:\n---\nWork.', faults);
  expect(faults.map(({ fix }) => fix)).toContain('Give the agent a model tier: haiku, sonnet or opus.');
  const { editor } = await startedPlan();
  expect(editor.next().dispatch.model).toBe('haiku');
  editor.pawl('config set models.mechanical opus --user');
  expect(editor.next().dispatch.model).toBe('opus');
});

test('a subagent cannot take over the dispatching (report 27)', async () => {
  const { editor } = await startedPlan();
  const { dispatch } = editor.next();
  let nested;
  await editor.agent({ subagent_type: 'general-purpose', prompt: 'Run the plan.' }, async (self) => {
    nested = await self.hook('PreToolUse', { tool_name: 'Agent', tool_input: dispatch, tool_use_id: 'nested' });
    return 'Done.';
  });
  expect(nested).toMatchObject({ permission: 'deny', reason: expect.stringContaining('Only the top-level agent') });
});

test.each([
  ['pawl verify -- npm test', 'completed', false],
  ['pawl verify -- npm test | cat', 'completed', false],
  ['pawl verify -- true', 'completed', true],
  ['ls', 'aborted', false],
])('with no session id in the shell, %s and a stop that %s: held %s', async (command, status, held) => {
  const editor = cursorEditor(makeProject(SHOP));
  await editor.prompt('set the limit to 20');
  await editor.write('src/cart.js', 'exports.limit = 20;\n');
  await editor.shell(command);
  expect((await editor.stop({ status })).hold !== '').toBe(held);
});
