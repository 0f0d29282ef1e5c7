import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, readFileSync, truncateSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { PLAN_PATH } from '../support/plans.mjs';
import { makeProject, PLUGIN } from '../support/project.mjs';
import { startedPlan } from '../support/started.mjs';

const LAUNCHER = join(PLUGIN, 'hooks/run.cjs');
const folder = join(PLUGIN, 'tests/payloads/claude-code');
const payloads = readdirSync(folder)
  .filter((name) => name.endsWith('.json'))
  .map((name) => JSON.parse(readFileSync(join(folder, name), 'utf8')));

test('every recorded payload is answered without a failure, in a run', async () => {
  const { project, editor } = await startedPlan();
  for (const payload of payloads) {
    const { notice } = await editor.hook(payload.hook_event_name, {
      ...payload,
      session_id: editor.session,
      cwd: project.root,
    });
    expect(notice, payload.hook_event_name).not.toContain('failed');
  }
  expect(editor.next().state).toBe('active');
});

test('payloads with a field replaced by anything at all get an answer, and move no run', async () => {
  const { project, editor } = await startedPlan();
  const mutations = fc.tuple(fc.constantFrom(...payloads), fc.nat(), fc.nat(), fc.jsonValue({ stringUnit: 'binary' }));
  for (const [payload, outer, inner, value] of fc.sample(mutations, { seed: 11, numRuns: 1000 })) {
    const mutated = { ...structuredClone(payload), session_id: editor.session, cwd: project.root };
    const key = Object.keys(mutated)
      .filter((each) => each !== 'cwd')
      .at(-1 - (outer % 4));
    const keys = Object.keys(Object(mutated[key]));
    if (typeof mutated[key] === 'object' && keys.length > 0 && inner % 3)
      mutated[key][keys[inner % keys.length]] = value;
    else mutated[key] = value;
    expect((await editor.hook(mutated.hook_event_name, mutated)).notice).not.toMatch(
      /Cannot read|is not a function|is not iterable/,
    );
  }
  expect(editor.next()).toMatchObject({ state: 'active', step: { id: 'task-1', kind: 'implement' } });
});

test.each([
  ['nothing', ''],
  ['broken JSON', '{"hook_event_name":'],
  ['40 MB', `{"prompt":"${'x'.repeat(40e6)}"}`],
])('a hook that is sent %s lets the action through and tells the user', (_, input) => {
  const { code, out } = makeProject().run(process.execPath, [LAUNCHER, 'claude'], { input });
  expect(code).toBe(0);
  expect(JSON.parse(out)).toEqual({ systemMessage: expect.stringContaining('let the action through') });
});

test('when the resident process is killed, the next one tells the user', async () => {
  const { env } = makeProject();
  const call = `${JSON.stringify({ jsonrpc: '2.0', id: 1, method: 'tools/call', params: { name: 'hook', arguments: {} } })}\n`;
  async function answerThen(end) {
    const child = spawn(process.execPath, [LAUNCHER, 'claude', '--serve'], { env });
    child.stdin.write(call);
    const [line] = await once(child.stdout, 'data');
    end(child);
    await once(child, 'close');
    return String(line);
  }
  expect(await answerThen((child) => child.kill('SIGKILL'))).not.toContain('died');
  expect(await answerThen((child) => child.stdin.end())).toContain('died and was restarted');
  expect(await answerThen((child) => child.stdin.end())).not.toContain('died');
});

test('a 200 MB plan is refused unread', () => {
  const project = makeProject();
  project.write({ [PLAN_PATH]: '' });
  truncateSync(join(project.root, PLAN_PATH), 200 * 1024 * 1024);
  for (const command of ['lint', 'start']) {
    const result = project.pawl(`${command} ${PLAN_PATH}`, { env: { NODE_OPTIONS: '--max-old-space-size=64' } });
    expect(result).toMatchObject({ code: 2, all: expect.stringContaining('10 MB') });
  }
});
