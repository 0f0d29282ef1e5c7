import { spawnSync } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { existsSync, readFileSync } from 'node:fs';
import { join, relative, resolve } from 'node:path';
import { PLUGIN } from './project.mjs';

const EMAIL = 'someone@example.com';

const readJson = (...path) => JSON.parse(readFileSync(join(...path), 'utf8'));
export const hooksOf = (plugin) => readJson(plugin, readJson(plugin, '.cursor-plugin/plugin.json').hooks).hooks;

/** Cursor does not put a plugin's `bin/` on the PATH. */
const withoutPawl = (env) => ({ ...env, PATH: env.PATH.replace(`:${join(PLUGIN, 'bin')}`, '') });

/** Runs one hook command as Cursor does: through a shell, in the plugin's folder unless the event is a stop. */
export function runHook({ command }, event, input, { plugin = PLUGIN, workspace, env }) {
  const { status, stdout, stderr } = spawnSync('sh', ['-c', command], {
    input,
    encoding: 'utf8',
    cwd: workspace && (event === 'stop' || event === 'subagentStop') ? workspace : plugin,
    env: {
      ...withoutPawl(env),
      ...{
        CURSOR_PLUGIN_ROOT: plugin,
        CLAUDE_PLUGIN_ROOT: plugin,
        CURSOR_USER_EMAIL: EMAIL,
        CURSOR_VERSION: '3.18.25',
      },
      ...(workspace && { CURSOR_PROJECT_DIR: workspace, CLAUDE_PROJECT_DIR: workspace }),
    },
  });
  if (status !== 0) throw new Error(`The ${event} hook ended with ${status}: ${stderr}`);
  return { answer: JSON.parse(stdout), stderr };
}

function said(results) {
  const answers = results.map(({ answer }) => answer);
  const joined = (key) => answers.flatMap((answer) => answer[key] ?? []).join('\n');
  return {
    answers,
    permission: ['deny', 'ask', 'allow'].find((wanted) => answers.some(({ permission }) => permission === wanted)),
    reason: joined('user_message'),
    context: joined('additional_context'),
    hold: joined('followup_message'),
    input: answers.find((answer) => answer.updated_input)?.updated_input,
    notice: results.map(({ stderr }) => stderr.trim()).join(''),
  };
}

/** Which events of a subagent a build of Cursor sends. */
export const BUILDS = {
  'with a summary': ['preToolUse', 'subagentStart', 'subagentStop', 'summary', 'postToolUse'],
  'without a summary': ['preToolUse', 'subagentStart', 'subagentStop'],
  'without subagent events': ['preToolUse'],
  'without Task events': ['subagentStart', 'subagentStop', 'summary'],
  'without any': [],
};

/**
 * Plays Cursor's side of a conversation through the commands of the hooks file, with no model. Like a model that has
 * read the rule, it spells out `pawl` at the start of a line, and a reviewer records its verdict if its brief says so.
 * Without `ids` it is a build that names neither a subagent's parent nor the shell's conversation.
 */
export function cursorEditor(project, options = {}) {
  const {
    session = randomUUID(),
    attended = true,
    env: more = {},
    plugins = [PLUGIN],
    roots = [project.root],
  } = options;
  const { sends = BUILDS['with a summary'], streamed = true, ids = true, readsBrief = true } = options;
  const named = (conversation) => ids && { CURSOR_CONVERSATION_ID: conversation };
  const shellEnv = { CURSOR_AGENT: '1', ...named(session), PATH: withoutPawl(project.env).PATH, ...more };
  const launcher = `node "${join(plugins[0], 'bin/pawl')}"`;
  const place = { cwd: project.root };
  const turn = { generation: randomUUID(), loops: 0 };

  function actor(conversation, at, parentCall) {
    async function hook(name, fields) {
      const input = JSON.stringify({
        ...{
          conversation_id: conversation,
          session_id: conversation,
          generation_id: turn.generation,
          model: 'default',
        },
        ...{ hook_event_name: name, cursor_version: '3.18.25', workspace_roots: roots, user_email: EMAIL },
        ...(ids && name.includes('ToolUse') && { parent_tool_call_id: parentCall }),
        ...fields,
      });
      const where = { workspace: roots[0], env: { ...project.env, ...more } };
      return said(
        plugins.flatMap((plugin) =>
          (hooksOf(plugin)[name] ?? [])
            .filter(({ matcher = '' }) => new RegExp(matcher).test(fields?.tool_name))
            .map((entry) => runHook(entry, name, input, { ...where, plugin })),
        ),
      );
    }
    // The IDE leaves `cwd` empty unless the model names a folder.
    const cwd = () => (at.cwd === project.root ? '' : at.cwd);
    const spelled = (command) => command.replace(/(^|&& )pawl /g, `$1${launcher} `);
    const classify = (command) => hook('beforeShellExecution', { command: spelled(command), cwd: cwd() });
    return {
      hook,
      classify: async (command) => {
        if (parentCall) await hook('preToolUse', { tool_name: 'Shell', tool_input: { command } });
        return classify(command);
      },
      async shell(given, { yes } = {}) {
        const command = spelled(given);
        const call = { tool_name: 'Shell', tool_input: { command, cwd: cwd() }, tool_use_id: randomUUID() };
        // Cursor sends this for every command, but Pawl has a use for it only in a subagent.
        if (parentCall) await hook('preToolUse', call);
        const before = await classify(given);
        if (before.permission === 'deny' || (before.permission === 'ask' && !yes)) return { ...before, ran: false };
        const { code, all: output } = project.run('bash', ['-c', command], {
          cwd: at.cwd,
          env: { ...shellEnv, ...named(conversation) },
        });
        const after = await (code !== 0 && streamed
          ? hook('postToolUseFailure', { ...call, error_message: output.trim(), failure_type: 'error' })
          : hook('postToolUse', { ...call, tool_output: JSON.stringify({ output, exitCode: code && 1 }) }));
        return { ...before, ran: true, code, output, context: after.context, notice: before.notice + after.notice };
      },
      async write(path, content) {
        const file_path = resolve(at.cwd, path);
        const call = { tool_name: 'Write', tool_input: { file_path, content }, tool_use_id: randomUUID() };
        const before = await hook('preToolUse', call);
        if (before.permission === 'deny') return { ...before, ran: false };
        project.write({ [relative(project.root, file_path)]: content });
        return { ...(await hook('postToolUse', { ...call, tool_output: '{"success":true}' })), ran: true };
      },
    };
  }

  const main = actor(session, place);
  const send = (name, fields) => (sends.includes(name) ? main.hook(name, fields) : said([]));

  async function recordVerdict(self, prompt, report = '') {
    const brief = prompt.match(/^\/.*-review\.md$/m)?.[0];
    const verdict = report.match(/VERDICT: (\w+)/)?.[1];
    const command = brief && verdict && project.read(brief).match(/`(node .+? verdict .*?)pass`/)?.[1];
    const findings = report.match(/\[\w+\] .*/g) ?? [];
    return command && self.shell([command, verdict, ...findings.map((finding) => `"${finding}"`)].join(' '));
  }

  const inShell = () => ({ cwd: place.cwd, env: shellEnv });
  const prompt = (text) => main.hook('beforeSubmitPrompt', { prompt: text, attachments: [] });
  return {
    ...main,
    ...{ session, place, shellEnv },
    name: 'cursor',
    pawl: (args) => project.pawl(args, inShell()),
    json: (args) => project.json(args, inShell()),
    next: () => project.json('next', inShell()),
    start: (source) =>
      source === 'compact'
        ? main.hook('preCompact', { trigger: 'auto' })
        : main.hook('sessionStart', { is_background_agent: !attended }),
    prompt(text) {
      turn.generation = randomUUID();
      return prompt(text);
    },
    /** A follow-up comes back as a prompt, and the count of them is never reset. */
    async stop(fields) {
      const answer = await main.hook('stop', { status: 'completed', loop_count: turn.loops, ...fields });
      if (!answer.hold) return answer;
      turn.loops++;
      return { ...answer, followed: await prompt(answer.hold) };
    },
    /** `work` gets the subagent's own tools and returns its last message. */
    async agent(input, work, { background = false } = {}) {
      const id = `call-${randomUUID()}\nfc_0`;
      const call = { tool_name: 'Task', tool_input: { ...input, run_in_background: background }, tool_use_id: id };
      const before = await send('preToolUse', call);
      if (before.permission === 'deny') return { ...before, ran: false };
      // Like the builds that ignore `updated_input`.
      const given = input;
      const about = { subagent_id: id, subagent_type: given.subagent_type, task: given.prompt };
      const started = await send('subagentStart', { ...about, tool_call_id: id, parent_conversation_id: session });
      if (started.permission === 'deny') return { ...started, ran: false };
      const returned = () => send('postToolUse', { ...call, tool_output: '{}' });
      if (background) await returned();
      const self = actor(randomUUID(), { cwd: project.root }, id);
      const brief = given.prompt.match(/^\/.*\.md$/m)?.[0];
      // A subagent reads its brief with a tool that has no hook.
      const receipt = readsBrief && brief && existsSync(brief) && project.read(brief).match(/`(BRIEF: \S+)`/)?.[1];
      const worked = await work(self);
      const report = worked && receipt ? `${receipt}\n${worked}` : worked;
      const recorded = await recordVerdict(self, given.prompt, report);
      await send('subagentStop', {
        ...about,
        status: 'completed',
        ...(sends.includes('summary') && { summary: report }),
      });
      const after = background ? said([]) : await returned();
      // As the rule says: with no word from a hook, the controller asks.
      const context = after.context || (await main.shell('pawl next')).output;
      return { ...before, ran: true, id, given, recorded, context };
    },
  };
}
