import { readdirSync } from 'node:fs';
import { expect, test } from 'vitest';
import { claudeEditor } from '../support/claude-editor.mjs';
import { busyProject } from '../support/guard-project.mjs';
import { night } from '../support/night.mjs';
import { makeProject, PLUGIN } from '../support/project.mjs';

const RISKY = 'git push --force origin main';
const decision = async (project, options) => (await claudeEditor(project, options).classify(RISKY)).permission;

test('it asks with a reason and a safer way, never allows, and writes nothing', async () => {
  const project = busyProject();
  const editor = claudeEditor(project);
  expect(await editor.classify(RISKY)).toMatchObject({
    permission: 'ask',
    reason: `\`${RISKY}\` overwrites the history of main on origin. Safer: push a new commit, or push to a new branch.`,
  });
  expect((await editor.classify('git status')).permission).toBeUndefined();
  expect((await editor.classify(`pawl done "$(${RISKY})"`)).permission).toBe('ask');
  expect(project.has('.pawl')).toBe(false);
});

test('it asks on Cursor too', () => {
  const project = busyProject();
  const payload = JSON.parse(project.read(`${PLUGIN}/tests/payloads/cursor/sdk/beforeShellExecution.json`));
  const answer = (command) => {
    const input = JSON.stringify({ ...payload, command, cwd: project.root, workspace_roots: [project.root] });
    return JSON.parse(project.run(process.execPath, [`${PLUGIN}/hooks/run.cjs`, 'cursor'], { input }).out);
  };
  expect(answer(RISKY).permission).toMatch(/^(ask|deny)$/);
  expect(JSON.stringify(answer(RISKY))).toContain('overwrites the history of main');
  expect(answer('git status').permission).toBeUndefined();
});

test('with nobody there it refuses, even outside git', async () => {
  const project = makeProject({}, { init: false });
  expect([await decision(project), await decision(project, { attended: false })]).toEqual(['ask', 'deny']);
});

test("only the user's settings turn it off", async () => {
  const project = busyProject({ '.pawl/config.yaml': 'guard: false\n' });
  expect(await decision(project)).toBe('ask');
  project.write({ '.pawl/config.yaml': 'guard: [\n' });
  expect(await decision(project)).toBe('ask');
  project.write({ '.pawl/config.yaml': 'autonomy: false\n' });
  expect(project.pawl('config set guard false --user').code).toBe(0);
  expect(await decision(project)).toBeUndefined();
});

test('a ledger that cannot be read does not disarm it', async () => {
  const { project, editor } = await night({ attended: false });
  const id = readdirSync(`${project.root}/.pawl/runs`).find((name) => /^\d/.test(name));
  project.write({ [`.pawl/runs/${id}/ledger.jsonl`]: 'not json\n' });
  expect((await editor.classify(RISKY)).permission).toBe('deny');
});

test('pawl guard explains a decision and runs nothing', () => {
  const project = busyProject();
  expect(project.json(['guard', 'touch made; rm -r src'])).toEqual({
    decision: 'ask',
    reason: expect.stringContaining('deletes src, which is not build output'),
    permissions: [{ action: 'delete', target: 'src' }],
  });
  expect(project.has('made')).toBe(false);
  expect(project.json(['guard', '--', 'git', 'commit', '-m', 'a; rm -r src']).decision).toBe('silent');
  expect(project.pawl('guard').code).toBe(2);
});
