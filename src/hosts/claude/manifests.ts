import type { PluginInfo } from '../set-up';
import { RESIDENT_FIELDS } from './resident-fields';

const LAUNCHER = '${CLAUDE_PLUGIN_ROOT}/hooks/run.cjs';
const EDITS = 'Write|Edit|MultiEdit|NotebookEdit';
// Each `if` is one gitignore pattern, and costs time at every call of its tool. These match a little more than they mean.
const MARKDOWN = 'm[da]*';
const IMAGE = '[pjgw][npie][gefb]*';

/** Rare events get a process each, so that reviews are still observed where MCP servers are turned off. */
const command = (event: string) => ({ type: 'command', command: `node "${LAUNCHER}" claude ${event}` });

const resident = (event: keyof typeof RESIDENT_FIELDS, filter?: string) => ({
  type: 'mcp_tool',
  server: 'plugin:pawl:hooks',
  tool: 'hook',
  input: Object.fromEntries(RESIDENT_FIELDS[event].map((field) => [field, `\${${field}}`])),
  ...(filter && { if: filter }),
});

const hooks = {
  SessionStart: [{ hooks: [command('SessionStart')] }],
  UserPromptSubmit: [{ hooks: [resident('UserPromptSubmit')] }],
  UserPromptExpansion: [{ hooks: [command('UserPromptExpansion')] }],
  PreToolUse: [
    { matcher: `Bash|${EDITS}`, hooks: [resident('PreToolUse')] },
    { matcher: 'Agent|SendMessage|AskUserQuestion|ExitPlanMode', hooks: [command('PreToolUse')] },
  ],
  // Fires only where the host would ask, so ordinary reads cost nothing.
  PermissionRequest: [{ matcher: 'Read', hooks: [command('PermissionRequest')] }],
  PostToolUse: [
    { matcher: 'Bash|Skill|WebSearch|WebFetch', hooks: [resident('PostToolUse')] },
    // An edit to code is seen before it happens. Only a document has to be looked at afterwards.
    ...['Write', 'Edit'].map((tool) => ({
      matcher: tool,
      hooks: [resident('PostToolUse', `${tool}(//**/*.${MARKDOWN})`)],
    })),
    { matcher: 'Read', hooks: [resident('PostToolUse', `Read(//**/*.${IMAGE})`)] },
    { matcher: 'Agent|AskUserQuestion|ExitPlanMode', hooks: [command('PostToolUse')] },
  ],
  PostToolUseFailure: [{ matcher: 'Bash', hooks: [resident('PostToolUseFailure')] }],
  SubagentStop: [{ hooks: [command('SubagentStop')] }],
  Stop: [{ hooks: [resident('Stop')] }],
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
