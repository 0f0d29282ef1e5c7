import type { HookEvent } from '../../core/events/event';
import type { SessionEntry } from '../../core/ledger/schema';
import { digest } from '../../lib/text/digest';
import type { Env } from '../../system/plugin/folders';
import { fieldOf, flagOf, textOf } from '../payload';
import { type SessionMemory, sessionMemory } from '../session-memory';
import { endOf, isAtWork, linked, remember, type Subagent, subagents } from '../shared/subagents';
import type { Heard, Reading } from './events';
import { permission } from './wording';

/** Cursor's ids can hold a line break. */
const idOf = (payload: unknown, key: string): string => textOf(payload, key).replace(/\s+/g, '_');

/** A subagent's events name the call that started it and not the conversation, so each call is filed by itself. */
const callMemory = (env: Env, call: string): SessionMemory => sessionMemory(env, call && `task-${digest(call)}`);

/** The parent of a subagent's conversation. Only tool events name it, so it is kept for the others. */
export function parentOf(own: SessionMemory, env: Env, payload?: unknown): SessionEntry<'child-of'> | undefined {
  const [known] = own.all('child-of');
  const named = known ? undefined : callMemory(env, idOf(payload, 'parent_tool_call_id')).all('child-of')[0];
  if (named) own.add({ type: 'child-of', session: named.session, agent: named.agent, role: named.role });
  return known ?? named;
}

/** The brief decides, since any kind of subagent can be handed one. */
function roleOf(type: string, prompt: string): string {
  const brief = prompt.match(/\.pawl[\\/]runs[\\/]\S{1,200}-(implement|fix|review)\.md\b/)?.[1];
  return brief && type !== 'reviewer' ? (brief === 'review' ? 'reviewer' : 'implementer') : type || 'subagent';
}

/** A last message may come after the end was inferred. No agent is sent back: a follow-up might go to its parent. */
function endTask(top: SessionMemory, task: Subagent, report = ''): HookEvent[] {
  if (task.state === 'told' || (task.state === 'stopped' && !report)) return [];
  remember(top, { ...task, state: report ? 'told' : 'stopped' });
  return [linked(task.call), endOf({ ...task, agent: task.call }, report)];
}

/** `subagentStop` does not always come. A foreground task blocks its parent, so it is over once the parent acts. */
export const endForegroundTasks = (top: SessionMemory): HookEvent[] =>
  subagents(top).flatMap((task) => (task.background ? [] : endTask(top, task)));

const NO_RESUMING = "A resumed agent keeps its author's context. Dispatch the reviewer without `resume`.";

function dispatch({ top, env }: Heard, call: string, input: unknown, prompt: string): Reading {
  const type = textOf(input, 'subagent_type').replace(/^pawl:/, '');
  const role = roleOf(type, prompt);
  if (role === 'reviewer' && fieldOf(input, 'resume'))
    return { events: [], answer: () => permission('deny', NO_RESUMING) };
  return {
    events: [{ kind: 'before-agent', call, type, prompt, model: textOf(input, 'model') }],
    answer(decision) {
      if (decision.permission === 'deny') return permission('deny', decision.reason);
      const background = flagOf(input, 'run_in_background');
      remember(top, { call, role, key: digest(prompt.trim()), state: 'called', background });
      callMemory(env, call).add({ type: 'child-of', session: top.id, agent: call, role });
      return {};
    },
  };
}

/** The Task call that an event is about: by its id, else the open one with this prompt that has no subagent yet. */
function taskOf({ payload, top }: Heard): Subagent | undefined {
  const ids = ['subagent_id', 'tool_call_id', 'tool_use_id'].map((key) => idOf(payload, key));
  const key = digest(textOf(payload, 'task').trim());
  return (
    subagents(top).findLast(({ call, agent = call }) => ids.includes(call) || ids.includes(agent)) ??
    subagents(top).findLast((task) => isAtWork(task) && !task.agent && task.key === key)
  );
}

export function beforeTask(heard: Heard): Reading {
  const [input, call] = [fieldOf(heard.payload, 'tool_input'), idOf(heard.payload, 'tool_use_id')];
  const prompt = textOf(input, 'prompt');
  // Without a prompt this is some other shape of input, and `subagentStart` will say more.
  return prompt && call && !taskOf(heard) ? dispatch(heard, call, input, prompt) : { events: [] };
}

export function subagentStart(heard: Heard): Reading {
  const { payload, top } = heard;
  const [known, agent] = [taskOf(heard), idOf(payload, 'subagent_id')];
  if (!known) return agent ? dispatch(heard, agent, payload, textOf(payload, 'task')) : { events: [] };
  remember(top, { ...known, agent });
  return { events: [linked(known.call)] };
}

export function subagentStop(heard: Heard): Reading {
  const task = taskOf(heard);
  const finished = textOf(heard.payload, 'status') === 'completed';
  return { events: task ? endTask(heard.top, task, finished ? textOf(heard.payload, 'summary') : '') : [] };
}

/** The Task tool's output has no documented shape, so no report is read from it. It does bring the next step. */
export function afterTask(heard: Heard): Reading {
  const task = taskOf(heard);
  const launched = task?.background && isAtWork(task) && textOf(heard.payload, 'hook_event_name') === 'postToolUse';
  return { events: task && !launched ? [...endTask(heard.top, task), linked(task.call, task.call, true)] : [] };
}
