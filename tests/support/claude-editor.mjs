import { spawn } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { join, relative, resolve } from 'node:path';
import { createInterface } from 'node:readline';
import { PLUGIN } from './project.mjs';

const running = [];
export const stopEditors = () =>
  Promise.all(
    running
      .splice(0)
      .map(
        (child) => child.exitCode === null && child.signalCode === null && once(child.stdin.end() && child, 'close'),
      ),
  );

/** Every hook event of one session goes through the built resident process, which keeps these tests quick. */
function residentHooks(env) {
  const child = spawn(process.execPath, [join(PLUGIN, 'hooks/run.cjs'), 'claude', '--serve'], {
    env,
    stdio: ['pipe', 'pipe', 'ignore'],
  });
  running.push(child);
  const waiting = [];
  createInterface({ input: child.stdout }).on('line', (line) =>
    waiting.shift()(JSON.parse(JSON.parse(line).result.content[0].text)),
  );
  return (payload) =>
    new Promise((done) => {
      waiting.push(done);
      child.stdin.write(
        `${JSON.stringify({ jsonrpc: '2.0', id: 1, method: 'tools/call', params: { name: 'hook', arguments: payload } })}\n`,
      );
    });
}

const said = ({ hookSpecificOutput: specific = {}, systemMessage = '', reason = '' }) => ({
  permission: specific.permissionDecision,
  reason: specific.permissionDecisionReason ?? '',
  context: specific.additionalContext ?? '',
  input: specific.updatedInput,
  notice: systemMessage,
  hold: reason,
});

/**
 * Plays Claude Code's side of a session, with the payloads and in the order that the real host uses, and no model.
 * An action that the hooks deny, or ask about without `yes`, does not happen.
 */
export function claudeEditor(project, { session = randomUUID(), attended = true, env: more = {} } = {}) {
  const shellEnv = { CLAUDE_CODE_SESSION_ID: session, CLAUDE_CODE_SESSION_ATTENDED: attended ? '1' : '0', ...more };
  const send = residentHooks({ ...project.env, ...shellEnv, CLAUDE_PROJECT_DIR: project.root });
  const place = { cwd: project.root };

  function actor(agent = {}) {
    const hook = async (name, fields) =>
      said(await send({ hook_event_name: name, session_id: session, cwd: place.cwd, ...agent, ...fields }));
    async function useTool(tool_name, tool_input, act, yes) {
      const call = { tool_name, tool_input, tool_use_id: randomUUID() };
      const before = await hook('PreToolUse', call);
      if (before.permission === 'deny' || (before.permission === 'ask' && !yes)) return { ...before, ran: false };
      const { fields, ...result } = await act(before.input ?? tool_input);
      const after = await hook(fields.error ? 'PostToolUseFailure' : 'PostToolUse', { ...call, ...fields });
      const context = [before.context, after.context].filter(Boolean).join('\n');
      return { ...before, ...result, ran: true, context, notice: before.notice + after.notice };
    }
    return {
      hook,
      useTool,
      /** Asks the hooks about a command, and never runs it. */
      classify: (command) => hook('PreToolUse', { tool_name: 'Bash', tool_input: { command } }),
      shell: (command, { yes } = {}) =>
        useTool(
          'Bash',
          { command },
          () => {
            const { code, all } = project.run('bash', ['-c', command], { cwd: place.cwd, env: shellEnv });
            return {
              code,
              output: all,
              fields:
                code === 0 ? { tool_response: { stdout: all, stderr: '' } } : { error: `Exit code ${code}\n${all}` },
            };
          },
          yes,
        ),
      write: (path, content) =>
        useTool('Write', { file_path: resolve(place.cwd, path), content }, () => {
          project.write({ [relative(project.root, resolve(place.cwd, path))]: content });
          return { fields: { tool_response: {} } };
        }),
    };
  }

  const main = actor();
  async function runAgent(id, type, work) {
    const self = actor({ agent_id: id, agent_type: type });
    const report = await work(self);
    if (report === undefined) return '';
    const { hold } = await self.hook('SubagentStop', { last_assistant_message: report, stop_hook_active: false });
    if (hold) await self.hook('SubagentStop', { last_assistant_message: report, stop_hook_active: true });
    return hold;
  }
  const notify = (id) =>
    main.hook('UserPromptSubmit', {
      prompt: `<task-notification>\n<task-id>${id}</task-id>\n<status>completed</status>`,
    });
  const pawl = (args) => project.pawl(args, { cwd: place.cwd, env: shellEnv });

  return {
    ...main,
    ...{ session, place, pawl, shellEnv },
    name: 'claude',
    json: (args) => project.json(args, { cwd: place.cwd, env: shellEnv }),
    next: () => project.json('next', { cwd: place.cwd, env: shellEnv }),
    start: (source = 'startup') => main.hook('SessionStart', { source }),
    prompt: (prompt) => main.hook('UserPromptSubmit', { prompt }),
    async stop(fields) {
      const answer = await main.hook('Stop', {
        stop_hook_active: false,
        background_tasks: [],
        last_assistant_message: 'Done.',
        ...fields,
      });
      return { ...answer, hold: answer.context };
    },
    /** `work` gets the subagent's own tools and returns its last message, or nothing if it runs out of turns. */
    async agent(input, work, { background = false } = {}) {
      const id = randomUUID().slice(0, 12);
      const result = await main.useTool('Agent', input, async (given) => ({
        given,
        asked: background ? '' : await runAgent(id, given.subagent_type, work),
        fields: { tool_response: { status: background ? 'async_launched' : 'completed', agentId: id } },
      }));
      if (!background || !result.ran) return { ...result, id };
      const asked = await runAgent(id, result.given.subagent_type, work);
      return { ...result, id, asked, context: (await notify(id)).context };
    },
    async resumeAgent(id, message, work) {
      const result = await main.useTool('SendMessage', { to: id, message }, () => ({ fields: { tool_response: {} } }));
      if (!result.ran) return result;
      await runAgent(id, 'pawl:implementer', work);
      return { ...result, context: (await notify(id)).context };
    },
  };
}
