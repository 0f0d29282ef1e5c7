import { existsSync } from 'node:fs';
import type { HookEvent } from '../../core/events/event';
import { isSwitchedOff } from '../../core/run/facts';
import { digest } from '../../lib/text/digest';
import { clip } from '../../lib/text/excerpt';
import { type Env, pluginRoot } from '../../system/plugin/folders';
import { declaredAttended, type HookCall, type HostAdapter, isSilenced, noHost } from '../host';
import { flagOf, textOf } from '../payload';
import { type SessionMemory, sessionMemory } from '../session-memory';
import { deliverable, INHERITED } from '../shared/terminal-host';
import { type CursorEvent, READERS } from './events';
import { cursorFeature } from './feature';
import { foldersOf } from './folders';
import { endForegroundTasks, parentOf } from './tasks';
import { LAUNCHER, localise } from './wording';

/** Heard twice, these would record twice. A repeated request is decided again, so that a refusal still stands. */
const ONCE: readonly CursorEvent[] = ['beforeSubmitPrompt', 'postToolUse', 'postToolUseFailure'];
const AFTER_TASKS: readonly CursorEvent[] = ['beforeShellExecution', 'beforeSubmitPrompt', 'stop'];
/** The events whose answer can carry context. */
const CARRIERS: readonly CursorEvent[] = ['sessionStart', 'beforeSubmitPrompt', 'postToolUse', 'postToolUseFailure'];
/** Cursor drops context of over 10,000 characters whole. */
const MAX_CONTEXT_CHARS = 9900;

const isCursorEvent = (name: string): name is CursorEvent => Object.hasOwn(READERS, name);

/**
 * Cursor also loads a Pawl that is installed in Claude Code, and runs the hooks of both copies at once. Each appends
 * the payload's key, and whichever comes first in the ledger answers. `again` is Cursor repeating itself.
 */
function hear(own: SessionMemory, key: string): 'first' | 'again' | 'taken' {
  own.add({ type: 'heard', key, root: pluginRoot });
  const heard = own.all('heard');
  const owner = heard.find((each) => each.key === key && existsSync(each.root));
  if (owner && owner.root !== pluginRoot) return 'taken';
  return heard.filter(({ root }) => root === pluginRoot).at(-2)?.key === key ? 'again' : 'first';
}

/** A conversation that nobody opened may be a subagent's whose parent is not yet known, so it names no session. */
function sessionOfShell(env: Env): string | undefined {
  const own = sessionMemory(env, env.CURSOR_CONVERSATION_ID ?? '');
  return parentOf(own, env)?.session ?? (own.lastAt('opened') >= 0 ? own.id : undefined);
}

/** Cursor has no event after a compaction, and `sessionStart` may come late or never. */
function missedStart(name: CursorEvent, top: SessionMemory): HookEvent[] {
  if (name === 'sessionStart' || !CARRIERS.includes(name)) return [];
  const openedAt = top.lastAt('opened');
  if (top.lastAt('compacting') > openedAt) return [{ kind: 'session-start', source: 'compact' }];
  if (openedAt >= 0 || name !== 'beforeSubmitPrompt') return [];
  top.add({ type: 'outran', pending: true });
  return [{ kind: 'session-start', source: 'startup' }];
}

/** Whether a quick first prompt has already done the work of this `sessionStart`. */
function wasOutrun(top: SessionMemory): boolean {
  const pending = top.all('outran').at(-1)?.pending ?? false;
  if (pending) top.add({ type: 'outran', pending: false });
  return pending;
}

function contextFor(name: CursorEvent, own: SessionMemory, opening: boolean, context = ''): object {
  if (isSwitchedOff(own.all)) return {};
  const path = opening && !context.includes(LAUNCHER) ? `Run \`pawl\` as \`${LAUNCHER}\`.` : '';
  const text = [path, deliverable(own, !CARRIERS.includes(name), [context])].filter(Boolean).join('\n');
  return text ? { additional_context: clip(text, MAX_CONTEXT_CHARS) } : {};
}

function read(payload: unknown, env: Env): HookCall | undefined {
  const name = textOf(payload, 'hook_event_name');
  if (!isCursorEvent(name) || isSilenced(env)) return undefined;
  const own = sessionMemory(env, textOf(payload, 'conversation_id') || textOf(payload, 'session_id'));
  const parent = parentOf(own, env, payload);
  if (name === 'preToolUse' && textOf(payload, 'tool_name') === 'Shell') return undefined;
  // To share out the other events between two copies, name and turn will do, and spares them loading `crypto`.
  const once = ONCE.includes(name);
  const hearing = hear(own, once ? digest(JSON.stringify(payload)) : `${name} ${textOf(payload, 'generation_id')}`);
  if (hearing === 'taken' || (hearing === 'again' && once)) return undefined;
  // Nothing in its events marks the CLI's print mode, so `PAWL_ATTENDED=0` has to say that nobody is there.
  const attended = flagOf(payload, 'is_background_agent') ? false : declaredAttended(env);
  if (name === 'sessionStart' && wasOutrun(own) && attended !== false) return undefined;

  const top = parent ? sessionMemory(env, parent.session) : own;
  const agent = parent && { id: parent.agent, type: parent.role };
  // A subagent's compaction and stop are not its parent's.
  if (agent && (name === 'preCompact' || name === 'stop')) return undefined;
  const shellAt = top.all('shell-moved').findLast((moved) => moved.agent === (agent?.id ?? ''))?.cwd;
  const { cwd, project, file } = foldersOf(payload, env, top.id, shellAt);
  const inferred = agent
    ? []
    : [...(AFTER_TASKS.includes(name) ? endForegroundTasks(top) : []), ...missedStart(name, top)];
  const reading = READERS[name]({ payload, env, top, file });
  const events = [...inferred, ...reading.events.map((event) => (agent ? { agent, ...event } : event))];
  const opening = events.some(({ kind }) => kind === 'session-start');
  return {
    events,
    place: { cwd, project, session: top.id || undefined, attended },
    answer(decision) {
      // Cursor has no channel to the user alone. It shows standard error in its Hooks output.
      if (decision.notice) process.stderr.write(`${decision.notice}\n`);
      return { ...contextFor(name, own, opening, decision.context), ...reading.answer?.(decision) };
    },
  };
}

/**
 * Nothing is promised to be observed, because each event is missing on some build of Cursor. Agents are told to use
 * `pawl check` and `pawl verdict`; plain checks and reports count as well, whenever Cursor does show them.
 */
export const cursor: HostAdapter = {
  ...noHost,
  name: 'cursor',
  feature: cursorFeature,
  can: {
    showExitCodes: false,
    showAgentResults: false,
    showSkillLoads: false,
    // It may run a command without putting the question, and silence is no consent.
    ask: false,
    addContext: true,
    holdStop: true,
    echoHold: true,
    // Some builds ignore `updated_input`.
    rewriteInput: false,
    continueAgents: false,
    nameSession: true,
    speakToUser: false,
  },
  agentTool: 'Task',
  agentType: (agent) => agent,
  models: INHERITED,
  agentModel: (wanted) => wanted,
  localise,
  read,
  failure: () => ({}),
  shell: (env) => (env.CURSOR_AGENT ? { session: sessionOfShell(env), attended: declaredAttended(env) } : undefined),
};
