import { join } from 'node:path';
import { type AgentProgram, agentFailure, jsonLines } from '../../system/agents/program';
import type { Env } from '../../system/plugin/folders';
import { fieldAt, fieldOf, lastOfType, textOf } from '../payload';
import { editSettings, readSettings } from '../set-up';
import { type Contents, keyed, marketplace, packaged, skillFiles, withFrontMatter } from '../shared/package';
import { toolMatchers } from '../shared/tools';
import { copilot, copilotFolder, TOOLS } from './adapter';

const ENABLED = ['enabledPlugins', 'pawl@pawl'];
const MARKETPLACE = ['extraKnownMarketplaces', 'pawl'];
const READING = ['view', 'grep', 'glob', 'bash', 'powershell'];
const AGENT_TOOLS: Readonly<Record<string, readonly string[]>> = {
  reviewer: READING,
  explorer: [...READING, ...TOOLS.research],
};

const settingsFile = (env: Env): string => join(copilotFolder(env), 'settings.json');
const setting = (env: Env, ...keys: string[]): unknown => fieldAt(readSettings(settingsFile(env)), ...keys);

function files({ plugin, skills, agents, hook }: Contents) {
  // An MCP server's tools are named SERVER-TOOL.
  const { before, after } = toolMatchers(TOOLS, '.+-.+');
  const on = (event: string, matcher?: string) => [
    event,
    // Copilot refuses a tool whose hook does not end with 0.
    [{ type: 'command', matcher, bash: hook(event), powershell: `${hook(event)}; exit 0`, env: { PAWL_EVENT: event } }],
  ];
  const hooks = [
    ...['sessionStart', 'userPromptSubmitted', 'preCompact', 'subagentStop', 'agentStop'].map((event) => on(event)),
    ...[on('preToolUse', before), on('postToolUse', after), on('postToolUseFailure', 'task')],
  ];
  const [listed, typedOnly] = [skills.filter((skill) => skill.listed), skills.filter((skill) => !skill.listed)];
  return {
    '.github/plugin/marketplace.json': marketplace(plugin),
    'plugin.json': { ...plugin, hooks: './hooks.json' },
    'hooks.json': { version: 1, hooks: Object.fromEntries(hooks) },
    ...skillFiles(listed),
    ...skillFiles(typedOnly, { 'disable-model-invocation': true }),
    ...keyed(agents, ({ role, description, body }) => [
      `agents/${role}.md`,
      withFrontMatter({ name: role, description, tools: AGENT_TOOLS[role] }, body),
    ]),
  };
}

const program: AgentProgram = {
  command: 'copilot',
  launch: ({ role, model, resume }) => ({
    args: [
      ...['--output-format', 'json', '--no-ask-user'],
      ...(role === 'reviewer' ? ['--available-tools', 'view', 'grep', 'rg', 'glob'] : ['--allow-tool', 'write']),
      ...(model ? ['--model', model] : []),
      ...(resume ? [`--resume=${resume}`] : []),
    ],
  }),
  read({ stdout, stderr, exit }) {
    const events = jsonLines(stdout).filter((event) => !fieldOf(event, 'agentId'));
    const error = fieldOf(lastOfType(events, 'session.error'), 'data');
    return {
      message: textOf(lastOfType(events, 'assistant.message'), 'data', 'content'),
      session: textOf(lastOfType(events, 'result'), 'sessionId') || undefined,
      failure: exit === 0 ? undefined : agentFailure(textOf(error, 'message') || stderr, fieldOf(error, 'statusCode')),
    };
  },
  // It has no sandbox by default, so it may run only commands that Copilot knows to be read-only.
  implementerRunsCommands: false,
};

export const copilotSetUp = packaged(copilot, {
  title: 'Copilot CLI',
  oldest: '1.0.102',
  program,
  files,
  // `copilot plugin install` writes the same two keys, but drops the user's comments.
  registry: {
    has: (env, folder) =>
      setting(env, ...ENABLED) === true && setting(env, ...MARKETPLACE, 'source', 'path') === folder,
    add(env, path) {
      editSettings(settingsFile(env), MARKETPLACE, { source: { source: 'directory', path } });
      editSettings(settingsFile(env), ENABLED, true);
    },
    remove(env) {
      for (const keys of [ENABLED, MARKETPLACE])
        if (setting(env, ...keys) !== undefined) editSettings(settingsFile(env), keys, undefined);
    },
  },
  obstacles: (env) =>
    setting(env, 'disableAllHooks') === true ? [`Take \`disableAllHooks\` out of ${settingsFile(env)}.`] : [],
});
