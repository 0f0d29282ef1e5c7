import { digest } from '../../lib/text/digest';
import type { Env } from '../../system/plugin/folders';
import type { HookCall, HostAdapter } from '../host';
import { noHost } from '../no-host';
import { fieldOf, textOf } from '../payload';
import { contextFor, missedStart, wasOutrun } from './context';
import { conversationOf, hear } from './conversation';
import { type CursorEvent, isCursorEvent, READERS } from './events';
import { cursorFeature } from './feature';
import { foldersOf, workspaceRoots } from './folders';
import { expectChild, type Speaker, speakerOf } from './lineage';
import { endForegroundTasks } from './tasks';
import { localise } from './wording';

/** Heard twice, these would record twice. A repeated request is decided again, so that a refusal still stands. */
const ONCE: readonly CursorEvent[] = ['beforeSubmitPrompt', 'postToolUse', 'postToolUseFailure'];
const FROM_THE_TOP: readonly CursorEvent[] = ['sessionStart', 'beforeSubmitPrompt'];
const AFTER_TASKS: readonly CursorEvent[] = ['beforeShellExecution', 'beforeSubmitPrompt', 'stop'];

/** Nothing in its events marks the CLI's print mode, so `PAWL_ATTENDED=0` has to say that nobody is there. */
const declaredAttended = ({ PAWL_ATTENDED: value }: Env): boolean | undefined => (value ? value !== '0' : undefined);

function read(payload: unknown, env: Env): HookCall | undefined {
  const name = textOf(payload, 'hook_event_name');
  if (!isCursorEvent(name) || /^(off|0|false)$/i.test(env.PAWL ?? '')) return undefined;
  const own = conversationOf(env, textOf(payload, 'conversation_id') || textOf(payload, 'session_id'));
  // To share out the other events between two copies, name and turn will do, and spares them loading `crypto`.
  const once = ONCE.includes(name);
  const hearing = hear(own, once ? digest(JSON.stringify(payload)) : `${name} ${textOf(payload, 'generation_id')}`);
  if (hearing === 'taken' || (hearing === 'again' && once)) return undefined;
  const attended = fieldOf(payload, 'is_background_agent') === true ? false : declaredAttended(env);
  if (name === 'sessionStart' && wasOutrun(own) && attended !== false) return undefined;

  const roots = workspaceRoots(payload, env);
  const { top, agent }: Speaker = FROM_THE_TOP.includes(name) ? { top: own } : speakerOf(own, env, roots);
  // A subagent's compaction and stop are not its parent's.
  if (agent && (name === 'preCompact' || name === 'stop')) return undefined;
  const shellAt = top.all('shell-moved').findLast((moved) => moved.agent === (agent?.id ?? ''))?.cwd;
  const { cwd, project, file } = foldersOf(payload, env, top.id, shellAt);
  const inferred = agent
    ? []
    : [...(AFTER_TASKS.includes(name) ? endForegroundTasks(top) : []), ...missedStart(name, top)];
  const reading = READERS[name]({ payload, top, file, expectChild: () => expectChild(env, roots, top.id) });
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
 * `pawl verify` and `pawl verdict`; plain checks and reports count as well, whenever Cursor does show them.
 */
export const cursor: HostAdapter = {
  ...noHost,
  name: 'cursor',
  feature: cursorFeature,
  can: {
    showExitCodes: false,
    showAgentResults: false,
    showSkillLoads: false,
    ask: true,
    addContext: true,
    holdStop: true,
    echoHold: true,
    rewriteInput: true,
    continueAgents: false,
    nameSession: false,
    speakToUser: false,
  },
  agentTool: 'Task',
  agentType: (agent) => agent,
  // Which models there are depends on the user's plan.
  models: { mechanical: 'inherit', code: 'inherit', judgement: 'inherit', hardest: 'inherit' },
  localise,
  read,
  failure: () => ({}),
  shell: (env) => (env.CURSOR_AGENT ? { session: undefined, attended: declaredAttended(env) } : undefined),
};
