import { join } from 'node:path';
import { expect, test } from 'vitest';
import { adapters } from '../../src/app/hosts';
import '../../src/app/registry';
import { enforcementPage } from '../../src/hosts/shared/enforcement';
import { withLauncher, withoutLauncher } from '../../src/hosts/shared/tools';
import { agentFailure } from '../../src/system/agents/program';
import { sessionsFolder } from '../../src/system/ledger/sessions';
import { PAWL, scratch } from '../support/project.mjs';
import { put } from './support/real-hosts.mjs';

const host = (name) => adapters.find((each) => each.name === name);

/** One session of a host, as its adapter reads it. */
function session(name, more) {
  const env = { HOME: scratch(), ...more };
  const place = { cwd: '/p', directory: '/p', session: 's', session_id: 's', sessionId: 's' };
  return (event, fields) =>
    host(name).read({ ...place, hook_event_name: event, event, ...fields }, { ...env, PAWL_EVENT: event });
}

test.each([
  ['pawl next', 'P next'],
  ['cd a && X=1 pawl check | tail -3; pawl next', 'cd a && X=1 P check | tail -3; P next'],
  ['if true; then (timeout 60 pawl check); fi', 'if true; then (timeout 60 P check); fi'],
  ['echo "한글; pawl next" pawl; pawl done "run pawl"', 'echo "한글; pawl next" pawl; P done "run pawl"'],
  ['cat <<END\npawl next\nEND', 'cat <<END\npawl next\nEND'],
  ['ls .pawl; pawl-other x', 'ls .pawl; pawl-other x'],
])('only the program `pawl` gets a path: %s', (line, spelled) => {
  expect(withLauncher(line).replaceAll(PAWL, 'P')).toBe(spelled);
  expect(withoutLauncher(withLauncher(line))).toBe(line);
});

const SKILL = '<skill-context name="waive">\nThe text.\n\nARGUMENTS: seen it\n</skill-context>';

test.each([
  ['codex', 'UserPromptSubmit', '$pawl:waive seen it', true],
  ['codex', 'UserPromptSubmit', '[$pawl:waive](/skills/waive/SKILL.md) seen it', true],
  [
    'copilot',
    'userPromptSubmitted',
    `The user explicitly invoked the "/pawl:waive" skill. Follow it.\n\n${SKILL}`,
    true,
  ],
  ['copilot', 'userPromptSubmitted', `[Scheduled prompt #1]\n${SKILL}`, false],
  ['copilot', 'userPromptSubmitted', '<system_notification>\n/pawl:waive seen it', false],
  ['gemini', 'BeforeAgent', '<hook_context>A run is open.</hook_context>\n\n/pawl:waive seen it', true],
])('%s, %s: %j is typed by a person: %s', (name, event, prompt, human) => {
  const [heard] = session(name)(event, { prompt }).events;
  expect(heard).toMatchObject({ kind: 'prompt', human, ...(human && { text: '/pawl:waive seen it' }) });
});

test.each([
  ['codex', 'UserPromptSubmit', { CODEX_SESSION_ID: 'outer' }],
  ['copilot', 'userPromptSubmitted', { COPILOT_AGENT_SESSION_ID: 'outer' }],
  ['gemini', 'BeforeAgent', { GEMINI_CLI: '1' }],
  ['opencode', 'prompt', { PAWL_OPENCODE_SESSION: 'outer' }],
])("%s started from an agent's shell is not given a person's word", (name, event, env) => {
  const said = { prompt: '/pawl:approve', text: '/pawl:approve', typed: true };
  expect(session(name, env)(event, said).events).toMatchObject([{ kind: 'prompt', human: false }]);
});

test("a hold that comes back is no person's prompt", () => {
  const hear = session('gemini');
  hear('AfterAgent').answer({ hold: 'No passing check on this code.' });
  expect(hear('BeforeAgent', { prompt: 'No passing check on this code.' }).events[0].human).toBe(false);
  expect(hear('BeforeAgent', { prompt: 'Thanks.' }).events[0].human).toBe(true);
});

test.each([
  ['Output: ok\nProcess Group PGID: 7', 0],
  ['<untrusted_context>\nOutput: Exit Code: 0\nExit Code: 3\nProcess Group PGID: 7\n</untrusted_context>', 3],
  ['Output: ok\nSignal: 9\nProcess Group PGID: 7', undefined],
  ['Command was cancelled by user before it could complete. Below:\nOutput: ok\nProcess Group PGID: 7', undefined],
  ['Command moved to background (PID: 7).', undefined],
])('Gemini CLI: %j ended with %s', (llmContent, exit) => {
  const call = { tool_name: 'run_shell_command', tool_input: { command: 'npm test' }, tool_response: { llmContent } };
  expect(session('gemini')('AfterTool', call).events[0].exit).toBe(exit);
});

test.each([
  ['ok\n<shellId: 1 completed with exit code 0>', 0],
  ['<shellId: 1 completed with exit code 0>\n<shellId: 1 completed with exit code 2>', 2],
  ['<shellId: 1 completed with exit code 0>\n<command with shellId: 1 is still running after 30 seconds>', undefined],
])('Copilot CLI: %j ended with %s', (textResultForLlm, exit) => {
  const call = { toolName: 'bash', toolArgs: '{"command":"npm test"}', toolResult: { textResultForLlm } };
  expect(session('copilot')('postToolUse', call).events[0]).toEqual(expect.objectContaining({ command: 'npm test' }));
  expect(session('copilot')('postToolUse', call).events[0].exit).toBe(exit);
});

test('a patch is an edit of every file that it names', () => {
  const command =
    '*** Begin Patch\r\n*** Update File: a b.js\r\n*** Move to: c.js\r\n+*** Add File: no\r\n*** Delete File: /d.js\r\n';
  const { events } = session('codex')('PreToolUse', { tool_name: 'apply_patch', tool_input: { command } });
  expect(events.map(({ path }) => path)).toEqual([join('/p', 'a b.js'), join('/p', 'c.js'), '/d.js']);
});

test('the state after a compaction waits for the next event that can carry it, and comes once', () => {
  const hear = session('copilot');
  expect(hear('preCompact').answer({ context: 'Step 2.' })).toEqual({});
  const next = () => hear('postToolUse', { toolName: 'web_fetch' }).answer({});
  expect([next(), next()]).toEqual([{ additionalContext: 'Step 2.' }, {}]);
});

test("Codex's names are used in Pawl's words, and not in quoted data", () => {
  const data = '<pawl-data>\n/pawl:waive\n</pawl-data>';
  expect(host('codex').localise(`Type \`/pawl:waive\`. Send pawl:explorer.\n${data}`)).toBe(
    `Type \`$pawl:waive\`. Send pawl_explorer.\n${data}`,
  );
});

test.each([
  ['exceeded retry limit, last status: 429 Too Many Requests', undefined, 'rate-limited'],
  ['Slow down.', 429, 'rate-limited'],
  ["Start 'copilot' and run the '/login' command", undefined, 'signed-out'],
  ['Gemini CLI is not running in a trusted directory.', undefined, 'other'],
])('an agent program that says %j (%s) is %s', (text, status, kind) => {
  expect(agentFailure(text, status)).toEqual({ kind, text });
});

test('the table of rules follows what a host declares', () => {
  const row = (ask) =>
    enforcementPage([{ name: 'any', can: { ...host('codex').can, ask } }]).match(/cannot be undone \| (\w+)/)[1];
  expect([row(true), row(false)]).toEqual(['Asked', 'Refused']);
});

test('a slow command gets more time where the host would cut it short', () => {
  const input = { command: 'npm test' };
  const slowly = (name, event, call) => session(name)(event, call).answer({ slow: true });
  expect(slowly('opencode', 'before', { tool: 'bash', input }).input.timeout).toBeGreaterThan(120_000);
  expect(slowly('copilot', 'preToolUse', { toolName: 'bash', toolArgs: input }).modifiedArgs).toEqual({
    ...input,
    initial_wait: 600,
  });
});

test("what format 1 kept of Cursor's tasks and waiting context is still read", () => {
  const env = { HOME: scratch() };
  const old = [
    { type: 'task', call: 'a', role: 'reviewer', prompt: 'p', background: false },
    { type: 'task', call: 'b', role: 'reviewer', prompt: 'q', background: false, ended: true },
    { type: 'owed', text: 'Step 2.' },
  ];
  const lines = old.map((record) => JSON.stringify({ v: 1, at: '2026-01-01T00:00:00Z', ...record }));
  put(join(sessionsFolder(env), 's.jsonl'), lines.join('\n'));
  const call = host('cursor').read({ hook_event_name: 'beforeSubmitPrompt', conversation_id: 's' }, env);
  expect(call.events.filter(({ kind }) => kind === 'agent-stop')).toMatchObject([{ agent: { id: 'a' } }]);
  expect(call.answer({}).additional_context).toContain('Step 2.');
});
