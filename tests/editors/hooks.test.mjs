import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { fit } from '../../src/core/events/fit.ts';
import { claudeEvents } from '../../src/hosts/claude/events.ts';
import { cursorProgram } from '../../src/hosts/cursor/set-up.ts';
import { noHost } from '../../src/hosts/host.ts';
import { recordsOf } from '../cursor/records.mjs';
import { claudeEditor } from '../support/claude-editor.mjs';
import { makeProject, PLUGIN, scratch } from '../support/project.mjs';
import { startedPlan } from '../support/started.mjs';

const LAUNCHER = join(PLUGIN, 'hooks/run.cjs');
const shipped = (path) => JSON.parse(readFileSync(join(PLUGIN, path), 'utf8'));
const payload = (name) => shipped(`tests/payloads/claude-code/${name}.json`);

test('a scheduled prompt waives nothing, however it was scheduled, and the user still can', async () => {
  const { editor, project } = await startedPlan();
  const schedule = (tool_name, tool_input) => editor.hook('PreToolUse', { tool_name, tool_input });
  await schedule('CronCreate', { prompt: '/pawl:waive  one', recurring: false });
  await schedule('CronCreate', { prompt: '/pawl:waive again' });
  await schedule('ScheduleWakeup', { prompt: '/pawl:off' });
  await editor.stop({ session_crons: [{ prompt: '/waive listed', recurring: false }] });
  project.write({ '.claude/scheduled_tasks.json': JSON.stringify({ tasks: [{ prompt: '/pawl:waive saved' }] }) });
  for (const words of [
    '/pawl:waive one',
    '/pawl:waive again',
    '/pawl:waive again',
    '/pawl:off',
    '/waive listed',
    '/pawl:waive saved',
  ])
    expect((await editor.prompt(words)).notice, words).toContain('were scheduled');
  expect(recordsOf(project, 'waived')).toEqual([]);
  await editor.prompt('/pawl:waive one');
  expect(recordsOf(project, 'waived')).toMatchObject([{ reason: 'one' }]);
});

test("an agent's tokens and time, a teammate, a workflow's agent and an MCP tool are read", () => {
  const [launched, stopped] = [payload('PostToolUse.Agent.background'), payload('SubagentStop')];
  const events = [
    payload('PostToolUse.Agent.foreground'),
    payload('UserPromptSubmit.subagent-finished'),
    { ...launched, tool_response: { status: 'teammate_spawned', agentId: 'a' } },
    { ...stopped, agent_transcript_path: '/s/subagents/workflows/wf_1/agent-a.jsonl' },
    { hook_event_name: 'PreToolUse', tool_name: 'mcp__github__merge_pull_request', tool_input: { number: 7 } },
    { hook_event_name: 'PreToolUse', tool_name: 'Monitor', tool_input: { command: 'ls' } },
    { hook_event_name: 'Stop', background_tasks: [{ type: 'shell' }] },
    payload('Stop.background-running'),
  ].flatMap((each) => claudeEvents(each, false));
  expect(events).toMatchObject([
    { ended: true, usage: { tokens: 110, ms: 423 } },
    { human: false, finished: { usage: { tokens: 110, ms: 2264 } } },
    { kind: 'after-agent', ended: false },
    { kind: 'unseen-agent-stop' },
    { kind: 'before-tool', input: { number: 7 } },
    { kind: 'before-shell', command: 'ls' },
    { background: true, agentsRunning: false },
    { agentsRunning: true },
  ]);
});

test('a decision is fitted to the host before it is recorded', () => {
  const run = [{ type: 'asked' }];
  expect(fit({ permission: 'ask', reason: 'Why.', ifNotAsked: 'Type it.', run }, noHost)).toEqual({
    permission: 'deny',
    reason: 'Why.\nType it.',
  });
  expect(fit({ hold: 'Test it.', run }, noHost)).toEqual({ notice: 'Test it.' });
  const dispatch = (prompt) => fit({ agentInput: { prompt: 'Brief' }, run }, noHost, { kind: 'before-agent', prompt });
  expect([dispatch('Brief. Pass it.').run, dispatch('Brief').run]).toEqual([undefined, run]);
  expect(fit({ permission: 'allow' }, noHost, { kind: 'before-shell', dialect: 'powershell' })).toEqual({});
});

test('the MCP server offers only a protocol that it knows, and outlives bad lines', () => {
  const hello = (id, protocolVersion) => JSON.stringify({ id, method: 'initialize', params: { protocolVersion } });
  const lines = [
    hello(1, '2024-11-05'),
    hello(2, '1999-01-01'),
    '{"id":',
    'null',
    '{"id":3,"method":"toString"}',
    '{"method":"notifications/initialized"}',
    '{"id":4,"method":"ping"}',
  ];
  const { out, code } = makeProject().run(process.execPath, [LAUNCHER, 'claude', '--serve'], {
    input: lines.join('\n'),
  });
  expect(code).toBe(0);
  expect(
    out
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line)),
  ).toMatchObject([
    { id: 1, result: { protocolVersion: '2024-11-05' } },
    { id: 2, result: { protocolVersion: '2025-11-25' } },
    { id: null, error: { code: -32700 } },
    { id: null, error: { code: -32600 } },
    { id: 3, error: { code: -32601 } },
    { id: 4, result: {} },
  ]);
});

describe('of the resident process and the standby hook, one answers', () => {
  const { command } = shipped('hooks/hooks.json').hooks.PreToolUse[0].hooks[1];
  const hasPowerShell = !spawnSync('pwsh', ['-Version']).error;

  for (const shell of ['sh', 'pwsh'])
    test.skipIf(shell === 'pwsh' && !hasPowerShell)(`under ${shell}`, async () => {
      const project = makeProject();
      const env = {
        ...project.env,
        PATH: process.env.PATH,
        CLAUDE_PLUGIN_DATA: scratch(),
        CLAUDE_CODE_SESSION_ID: 's',
      };
      const event = (tool_use_id) => ({
        ...{ hook_event_name: 'PreToolUse', session_id: 's', cwd: project.root, tool_use_id },
        ...{ tool_name: 'Bash', tool_input: { command: 'git push --force origin main' } },
      });
      const line = command.replace(/\$\{CLAUDE_PLUGIN_ROOT\}/, PLUGIN);
      const standby = (id) => project.run(shell, ['-c', line], { env, input: JSON.stringify(event(id)) });
      const resident = spawn(process.execPath, [LAUNCHER, 'claude', '--serve'], { env });
      async function call(id) {
        resident.stdin.write(`${JSON.stringify({ id, method: 'tools/call', params: { arguments: event(id) } })}\n`);
        return { out: String(await once(resident.stdout, 'data')), code: 0 };
      }
      const answers = [standby('a'), await call('a'), standby('b'), await call('b')];
      resident.kill('SIGKILL');
      await once(resident, 'close');
      answers.push(standby('c'));
      expect(answers.map(({ out }) => out.includes('permissionDecision'))).toEqual([true, false, false, true, true]);
      expect(answers.map(({ code }) => code)).toEqual([0, 0, 0, 0, 0]);
    });
});

test('a Claude Code that is too old is named as the session starts', async () => {
  const project = makeProject();
  const noticeOn = async (version) =>
    (await claudeEditor(project, { env: { AI_AGENT: `claude-code_${version}_harness` } }).start()).notice;
  expect([await noticeOn('2-1-99'), await noticeOn('2-10-0')]).toEqual([
    expect.stringContaining('2.1.99 is too old'),
    '',
  ]);
});

test("Cursor's CLI is never forced, and its answer is read as its docs give it", () => {
  const argsOf = (role) => cursorProgram.launch({ role, model: 'inherit' }).args.join(' ');
  expect([argsOf('reviewer'), argsOf('implementer')]).toEqual([
    '--print --output-format json --trust --mode=ask',
    '--print --output-format json --trust',
  ]);
  const stdout = `${JSON.stringify({ type: 'result', is_error: false, result: 'VERDICT: pass', session_id: 'c' })}\n`;
  expect(cursorProgram.read({ stdout, stderr: '', exit: 0 })).toEqual({ message: 'VERDICT: pass', session: 'c' });
  expect(cursorProgram.read({ stdout: '', stderr: 'Authentication required', exit: 1 }).failure.kind).toBe(
    'signed-out',
  );
});
