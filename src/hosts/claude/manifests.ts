import type { PluginInfo } from '../set-up';

const LAUNCHER = '${CLAUDE_PLUGIN_ROOT}/hooks/run.cjs';
const SHELLS = 'Bash|PowerShell';
// Each `if` is one gitignore pattern, and costs time at every call of its tool. These match a little more than they mean.
const MARKDOWN = 'm[da]*';
const IMAGE = '[pjgw][npie][gefb]*';

const COMMON = ['hook_event_name', 'session_id', 'prompt_id', 'cwd', 'agent_id', 'agent_type'];
const TOOL = [...COMMON, 'tool_name', 'tool_input', 'tool_use_id'];

/** The fields of each payload that the resident process is sent. */
const FIELDS = {
  UserPromptSubmit: [...COMMON, 'prompt', 'permission_mode', 'source'],
  PreToolUse: [...TOOL, 'permission_mode'],
  PostToolUse: [...TOOL, 'tool_response'],
  PostToolUseFailure: [...TOOL, 'error', 'is_interrupt'],
  PostToolBatch: COMMON,
  Stop: [...COMMON, 'stop_hook_active', 'background_tasks', 'session_crons', 'last_assistant_message'],
};

/** Rare events get a process each. */
const command = (event: string) => ({ type: 'command', command: `node "${LAUNCHER}" claude ${event}` });

const resident = (event: keyof typeof FIELDS, more?: object) => ({
  type: 'mcp_tool',
  server: 'plugin:pawl:hooks',
  tool: 'hook',
  input: { ...Object.fromEntries(FIELDS[event].map((field) => [field, `\${${field}}`])), ...more },
});

/**
 * Answers where MCP servers are banned. While the resident process lives, a POSIX shell ends here without starting Node.
 * PowerShell has no `eval`, and goes on to Node, which makes the same test.
 */
const STANDBY = {
  type: 'command',
  command: `eval '{ read pid <"$CLAUDE_PLUGIN_DATA/$CLAUDE_CODE_SESSION_ID" && kill -0 "$pid"; } 2>/dev/null && exit 0'; ${command('--standby').command}`,
};

const frequent = (event: keyof typeof FIELDS, filter?: string, more?: object) =>
  [resident(event, more), STANDBY].map((hook) => ({ ...hook, ...(filter && { if: filter }) }));

const hooks = {
  SessionStart: [{ hooks: [command('SessionStart')] }],
  UserPromptSubmit: [{ hooks: frequent('UserPromptSubmit') }],
  UserPromptExpansion: [{ hooks: [command('UserPromptExpansion')] }],
  PreToolUse: [
    { matcher: `${SHELLS}|Monitor|Write|Edit|MultiEdit|NotebookEdit`, hooks: frequent('PreToolUse') },
    { matcher: '^mcp__', hooks: frequent('PreToolUse') },
    {
      matcher: 'Agent|SendMessage|Workflow|AskUserQuestion|ExitPlanMode|CronCreate|ScheduleWakeup',
      hooks: [command('PreToolUse')],
    },
  ],
  // Fires only where the host would ask, so ordinary reads cost nothing.
  PermissionRequest: [{ matcher: 'Read', hooks: [command('PermissionRequest')] }],
  PostToolUse: [
    { matcher: `${SHELLS}|Skill|WebSearch|WebFetch`, hooks: frequent('PostToolUse') },
    // An edit to code is seen before it happens. Only a document has to be looked at afterwards.
    ...['Write', 'Edit'].map((tool) => ({
      matcher: tool,
      hooks: frequent('PostToolUse', `${tool}(//**/*.${MARKDOWN})`, { pawl_part: 'record' }),
    })),
    { matcher: 'Read', hooks: frequent('PostToolUse', `Read(//**/*.${IMAGE})`) },
    { matcher: 'Agent|AskUserQuestion|ExitPlanMode', hooks: [command('PostToolUse')] },
  ],
  PostToolUseFailure: [{ matcher: SHELLS, hooks: frequent('PostToolUseFailure') }],
  // The standby speaks of each edit at once, so it needs no event here.
  PostToolBatch: [{ hooks: [resident('PostToolBatch')] }],
  SubagentStop: [{ hooks: [command('SubagentStop')] }],
  Stop: [{ hooks: frequent('Stop') }],
};

export const claudeManifests = (plugin: PluginInfo): Record<string, object> => ({
  '.claude-plugin/plugin.json': {
    ...plugin,
    mcpServers: { hooks: { command: 'node', args: [LAUNCHER, 'claude', '--serve'] } },
  },
  '.claude-plugin/marketplace.json': {
    name: plugin.name,
    owner: plugin.author,
    description: plugin.description,
    plugins: [{ name: plugin.name, description: plugin.description, source: './' }],
  },
  'hooks/hooks.json': { hooks },
});
