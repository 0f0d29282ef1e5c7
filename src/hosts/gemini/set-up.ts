import { join } from 'node:path';
import { stringify } from 'smol-toml';
import { type AgentProgram, agentFailure, jsonLines } from '../../system/agents/program';
import { type Env, homeFolder } from '../../system/plugin/folders';
import { fieldAt, fieldOf, textOf, tokensIn } from '../payload';
import { readSettings } from '../set-up';
import { type Contents, keyed, packaged, skillFiles, withFrontMatter } from '../shared/package';
import { toolMatchers } from '../shared/tools';
import { gemini, TOOLS } from './adapter';

const READING = ['read_file', 'list_directory', 'glob', 'grep_search'];
/** By default an agent is stopped after 30 turns or 10 minutes, which a task's tests alone may take. */
const AGENT_SETTINGS: Readonly<Record<string, object>> = {
  implementer: { tools: [...READING, ...TOOLS.shell, ...TOOLS.edit], max_turns: 150, timeout_mins: 60 },
  reviewer: { tools: READING },
  explorer: { tools: [...READING, ...TOOLS.shell, ...TOOLS.research] },
};
const NOT_SIGNED_IN = 41;

const geminiFolder = (env: Env): string => join(env.GEMINI_CLI_HOME || homeFolder(env), '.gemini');

function files({ plugin: { name, version, description }, skills, agents, hook }: Contents) {
  const { before, after } = toolMatchers(TOOLS, 'mcp_.*');
  const on = (event: string, matcher?: string) => [
    event,
    [{ matcher, hooks: [{ name: 'pawl', type: 'command', command: hook(event) }] }],
  ];
  const hooks = [
    ...['SessionStart', 'BeforeAgent', 'AfterAgent'].map((event) => on(event)),
    ...[on('BeforeTool', before), on('AfterTool', after), on('PreCompress', 'manual')],
  ];
  const bootstrap = skills.find((skill) => skill.name === 'using-pawl')?.body;
  return {
    'gemini-extension.json': { name, version, description, contextFileName: 'GEMINI.md' },
    'GEMINI.md': `${bootstrap}\n\nA subagent follows its own prompt, and starts no skill or run.\n`,
    'hooks/hooks.json': { hooks: Object.fromEntries(hooks) },
    ...skillFiles(skills.filter(({ listed }) => listed)),
    // A command comes to the hook as it was typed, and the hook adds the skill's text.
    ...keyed(skills, (skill) => [
      `commands/pawl/${skill.name}.toml`,
      stringify({ description: skill.description, prompt: `/pawl:${skill.name} {{args}}` }),
    ]),
    ...keyed(agents, ({ role, body, ...front }) => [
      `agents/${front.name}.md`,
      withFrontMatter({ ...front, ...AGENT_SETTINGS[role] }, body),
    ]),
  };
}

const program: AgentProgram = {
  command: 'gemini',
  // With nobody to ask, the default mode has no tool that writes or runs anything.
  launch: ({ role, model, resume }) => ({
    args: [
      ...['--output-format', 'stream-json', '--approval-mode', role === 'reviewer' ? 'default' : 'auto_edit'],
      ...(model ? ['--model', model] : []),
      ...(resume ? ['--resume', resume] : []),
    ],
  }),
  read({ stdout, stderr, exit }) {
    const events = jsonLines(stdout);
    const lastAt = (type: string): number => events.findLastIndex((event) => textOf(event, 'type') === type);
    const result = events[lastAt('result')];
    const pieces = events.slice(lastAt('tool_result') + 1).filter((event) => textOf(event, 'role') === 'assistant');
    const status = exit === NOT_SIGNED_IN ? 401 : stderr.match(/\bstatus: (\d{3})\b/)?.[1];
    const failed = exit !== 0 || textOf(result, 'status') !== 'success';
    return {
      message: pieces.map((piece) => textOf(piece, 'content')).join(''),
      session: textOf(events[lastAt('init')], 'session_id') || undefined,
      tokens: tokensIn(fieldOf(result, 'stats')),
      failure: failed ? agentFailure(textOf(result, 'error', 'message') || stderr, status) : undefined,
    };
  },
  implementerRunsCommands: false,
};

export const geminiSetUp = packaged(gemini, {
  title: 'Gemini CLI',
  oldest: '0.72.0',
  program,
  folder: (env) => join(geminiFolder(env), 'extensions', 'pawl'),
  files,
  obstacles: (env, project) =>
    [geminiFolder(env), join(project, '.gemini')].flatMap((folder) => {
      const file = join(folder, 'settings.json');
      const off = fieldAt(readSettings(file), 'hooksConfig', 'enabled') === false;
      return off ? [`Set \`hooksConfig.enabled\` to true in ${file}.`] : [];
    }),
});
