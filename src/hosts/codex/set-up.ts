import { join } from 'node:path';
import { parse } from 'smol-toml';
import { messageOf, UsageError } from '../../lib/problem';
import { type AgentProgram, agentFailure, jsonLines } from '../../system/agents/program';
import { readText } from '../../system/files';
import { type Env, homeFolder } from '../../system/plugin/folders';
import { fieldAt, fieldOf, lastOfType, textOf, tokensIn } from '../payload';
import { runProgram } from '../programs';
import { type Contents, keyed, marketplace, packaged, skillFiles } from '../shared/package';
import { toolMatchers } from '../shared/tools';
import { codex, TOOLS } from './adapter';

const PLUGIN_ID = 'pawl@pawl';
const NOT_BY_THE_MODEL = 'policy:\n  allow_implicit_invocation: false\n';
const TRUST = "Codex runs no hook until you trust it: start `codex`, and trust Pawl's hooks in `/hooks`.";

const configFile = (env: Env): string => join(env.CODEX_HOME || join(homeFolder(env), '.codex'), 'config.toml');

function setting(env: Env, ...keys: string[]): unknown {
  try {
    return fieldAt(parse(readText(configFile(env)) ?? ''), ...keys);
  } catch (error) {
    throw new UsageError(`${configFile(env)} cannot be read. Mend it, then try again. ${messageOf(error)}`);
  }
}

function codexPlugin(env: Env, ...args: string[]): void {
  const ran = runProgram(env, 'codex', ['plugin', ...args]);
  if (ran && !ran.ok) throw new UsageError(`\`codex plugin ${args.join(' ')}\` failed: ${ran.why}`);
}

function files({ plugin, skills, hook }: Contents) {
  const { before, after } = toolMatchers(TOOLS, 'mcp__.*');
  const on = (event: string, matcher?: string, more?: object) => ({
    [event]: [{ matcher, hooks: [{ type: 'command', command: hook(event), ...more }] }],
  });
  // Without this, Codex puts a long context in a file, and a reviewer would not be given its whole brief.
  const whole = { additionalContextLimit: 0 };
  const hooks = [
    ...['SessionStart', 'UserPromptSubmit', 'SubagentStart'].map((event) => on(event, undefined, whole)),
    ...[on('PreToolUse', before), on('PostToolUse', after, whole), on('SubagentStop'), on('Stop')],
  ];
  const typedOnly = skills.filter(({ listed }) => !listed);
  return {
    '.claude-plugin/marketplace.json': marketplace(plugin),
    '.codex-plugin/plugin.json': { ...plugin, hooks: './hooks.json' },
    'hooks.json': { hooks: Object.assign({}, ...hooks) },
    ...skillFiles(skills),
    ...keyed(typedOnly, ({ name }) => [`skills/${name}/agents/openai.yaml`, NOT_BY_THE_MODEL]),
  };
}

const program: AgentProgram = {
  command: 'codex',
  launch: ({ role, model, resume }) => ({
    args: [
      ...['exec', '--json', '--sandbox', role === 'reviewer' ? 'read-only' : 'workspace-write'],
      ...(model ? ['--model', model] : []),
      ...(resume ? ['resume', resume] : []),
      '-',
    ],
  }),
  read({ stdout, stderr, exit }) {
    const events = jsonLines(stdout);
    const said = events.findLast((event) => textOf(event, 'item', 'type') === 'agent_message');
    const tokens = tokensIn(fieldOf(lastOfType(events, 'turn.completed'), 'usage'));
    const error = textOf(lastOfType(events, 'turn.failed'), 'error', 'message');
    return {
      message: textOf(said, 'item', 'text'),
      session: textOf(lastOfType(events, 'thread.started'), 'thread_id') || undefined,
      tokens,
      failure: exit === 0 && tokens ? undefined : agentFailure(error || stderr),
    };
  },
  // Its sandbox keeps `.git` read-only.
  implementerRunsCommands: true,
};

export const codexSetUp = packaged(codex, {
  title: 'Codex',
  oldest: '0.177.0',
  program,
  files,
  // Codex's own commands edit its settings, and keep the user's comments.
  registry: {
    has: (env, folder) =>
      setting(env, 'plugins', PLUGIN_ID, 'enabled') === true &&
      setting(env, 'marketplaces', 'pawl', 'source') === folder,
    add(env, folder) {
      const source = setting(env, 'marketplaces', 'pawl', 'source');
      if (source && source !== folder) codexPlugin(env, 'marketplace', 'remove', 'pawl');
      if (source !== folder) codexPlugin(env, 'marketplace', 'add', folder);
      codexPlugin(env, 'add', PLUGIN_ID);
    },
    remove(env) {
      if (setting(env, 'plugins', PLUGIN_ID)) codexPlugin(env, 'remove', PLUGIN_ID);
      if (setting(env, 'marketplaces', 'pawl')) codexPlugin(env, 'marketplace', 'remove', 'pawl');
    },
  },
  obstacles(env) {
    const trusted = Object.keys(setting(env, 'hooks', 'state') ?? {}).some((key) => key.startsWith(PLUGIN_ID));
    if (setting(env, 'features', 'hooks') === false) return [`Take \`hooks = false\` out of ${configFile(env)}.`];
    return trusted || !setting(env, 'plugins', PLUGIN_ID) ? [] : [TRUST];
  },
});
