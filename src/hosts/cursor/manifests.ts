import { type Entry, lookUp } from '../../core/content/catalog';
import type { PluginInfo } from '../set-up';
import { type CursorEvent, EDIT_TOOLS, RESEARCH_TOOLS } from './events';
import { withCursorNames } from './wording';

const HOOKS_FILE = 'hooks/cursor.json';

const COMMAND = 'node "${CURSOR_PLUGIN_ROOT}/hooks/run.cjs" cursor';
const always = {};

/** Cursor does not anchor a matcher, so `Write` alone would also match `WriteShellStdin`. */
const forTools = (...tools: string[]) => ({ matcher: `^(${tools.join('|')})$` });

const options: Record<CursorEvent, object> = {
  sessionStart: always,
  beforeSubmitPrompt: always,
  beforeShellExecution: always,
  // `beforeShellExecution` names no parent, so a subagent's first command is placed by this event.
  preToolUse: forTools('Shell', ...EDIT_TOOLS, 'Task', 'MCP:.*'),
  postToolUse: forTools('Shell', ...EDIT_TOOLS, 'Task', ...RESEARCH_TOOLS),
  postToolUseFailure: forTools('Shell', 'Task'),
  subagentStart: always,
  subagentStop: always,
  preCompact: always,
  // Cursor's limit may count a whole conversation's follow-ups. Pawl keeps its own, per prompt.
  stop: { loop_limit: null },
};

const hooks = Object.fromEntries(
  Object.entries(options).map(([event, own]) => [event, [{ command: `${COMMAND} ${event}`, ...own }]]),
);

const IN_CURSOR = [
  'In Cursor, load a skill by reading its SKILL.md. `pawl` is not on the PATH: run `node ROOT/bin/pawl`, where ROOT holds',
  "Pawl's `skills` folder, usually `~/.cursor/plugins/local/pawl`. Agents and slash commands have no `pawl:` prefix.",
  'In a run, `pawl next` after each Task. A subagent follows its own prompt, and starts no skill or run.',
].join(' ');

/** A rule is in the first request, however quick the first prompt. The `sessionStart` hook may not be. */
const bootstrapRule = (entries: readonly Entry[]): string =>
  [
    "---\ndescription: How Pawl's skills and runs are used.\nalwaysApply: true\n---",
    withCursorNames(lookUp(entries, 'using-pawl')?.body.trim() ?? ''),
    `${IN_CURSOR}\n`,
  ].join('\n\n');

export const cursorManifests = (plugin: PluginInfo, entries: readonly Entry[]): Record<string, string | object> => ({
  '.cursor-plugin/plugin.json': { ...plugin, hooks: `./${HOOKS_FILE}` },
  '.cursor-plugin/marketplace.json': {
    name: plugin.name,
    owner: plugin.author,
    metadata: { description: plugin.description },
    plugins: [{ name: plugin.name, description: plugin.description, source: './' }],
  },
  [HOOKS_FILE]: { version: 1, hooks },
  'rules/using-pawl.mdc': bootstrapRule(entries),
});
