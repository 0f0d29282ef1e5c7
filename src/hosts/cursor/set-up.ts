import { join } from 'node:path';
import fs from 'fs-extra';
import { type Entry, lookUp } from '../../core/content/catalog';
import { UsageError } from '../../lib/problem';
import { type AgentProgram, agentFailure, jsonLines } from '../../system/agents/program';
import { type Env, homeFolder } from '../../system/plugin/folders';
import { copyPlugin, removePlugin } from '../copy-plugin';
import { fieldOf, lastOfType, textOf } from '../payload';
import { tryHook } from '../programs';
import type { Files, HostSetUp, PluginInfo } from '../set-up';
import { type CursorEvent, EDIT_TOOLS, RESEARCH_TOOLS } from './events';
import { withCursorNames } from './wording';

/** From Cursor's CLI reference. Without `--force`, print mode edits the workspace and rejects what would need approval. */
export const cursorProgram: AgentProgram = {
  // Its other name, `agent`, is taken by other programs too.
  command: 'cursor-agent',
  implementerRunsCommands: false,
  launch: ({ role, model, resume }) => ({
    args: [
      ...['--print', '--output-format', 'json', '--trust', ...(role === 'reviewer' ? ['--mode=ask'] : [])],
      ...(model && model !== 'inherit' ? [`--model=${model}`] : []),
      ...(resume ? [`--resume=${resume}`] : []),
    ],
  }),
  read({ stdout, stderr, exit }) {
    const result = lastOfType(jsonLines(stdout), 'result');
    return exit === 0 && fieldOf(result, 'is_error') === false
      ? { message: textOf(result, 'result'), session: textOf(result, 'session_id') || undefined }
      : { message: '', failure: agentFailure(stderr || stdout) };
  },
};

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

const manifests = (plugin: PluginInfo, entries: readonly Entry[]): Files => ({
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

const cursorFolder = (env: Env): string => join(homeFolder(env), '.cursor');
const localCopy = (env: Env): string => join(cursorFolder(env), 'plugins', 'local', 'pawl');

/** What is in Pawl's place among Cursor's local plugins. A clone may hold the user's own work. */
function found(env: Env): 'nothing' | 'link' | 'clone' | 'copy' {
  const stat = fs.lstatSync(localCopy(env), { throwIfNoEntry: false });
  if (!stat) return 'nothing';
  if (stat.isSymbolicLink()) return 'link';
  const has = (path: string): boolean => fs.existsSync(join(localCopy(env), path));
  return has('.git') ? 'clone' : has('hooks') || has('.cursor-plugin') ? 'copy' : 'nothing';
}

function refuseClone(env: Env): void {
  if (found(env) !== 'clone') return;
  throw new UsageError(`${localCopy(env)} is a git clone, which Pawl leaves alone. Move it away, then try again.`);
}

/** Cursor says nothing of a plugin that does not load. This runs the copy's hook, for no session, to record nothing. */
function fault(env: Env): string | undefined {
  const folder = localCopy(env);
  if (found(env) === 'link') return 'is a link, which Cursor does not load';
  const missing = ['.cursor-plugin/plugin.json', HOOKS_FILE, 'rules/using-pawl.mdc'].find(
    (path) => !fs.existsSync(join(folder, path)),
  );
  if (missing) return `lacks ${missing}`;
  const { stdout, stderr } = tryHook(folder, 'cursor', { hook_event_name: 'sessionStart' }, { ...env, PAWL: 'on' });
  const answers = stdout?.includes('additional_context') && !stderr;
  return answers ? undefined : `has a hook that does not answer (${stderr.trim()})`;
}

export const cursorSetUp: HostSetUp = {
  name: 'cursor',
  manifests,
  program: cursorProgram,
  isPresent: (env) => fs.existsSync(cursorFolder(env)),

  installedAt(env) {
    if (found(env) === 'nothing') return undefined;
    const wrong = fault(env);
    if (wrong) throw new UsageError(`${localCopy(env)} ${wrong}. Run \`pawl install cursor\` again.`);
    return localCopy(env);
  },

  install(env) {
    refuseClone(env);
    if (found(env) === 'link') fs.unlinkSync(localCopy(env));
    const lines = [`Installed Pawl in Cursor, at ${localCopy(env)}. Reload the window to start it.`];
    return copyPlugin(localCopy(env), (note) => lines.push(note))
      ? lines.join('\n')
      : 'Pawl is already installed in Cursor.';
  },

  uninstall(env) {
    refuseClone(env);
    if (found(env) === 'nothing') return 'Pawl is not installed in Cursor.';
    if (found(env) === 'link') fs.unlinkSync(localCopy(env));
    return `Removed Pawl from Cursor. Run ledgers and settings are kept.${removePlugin(localCopy(env))}`;
  },
};
