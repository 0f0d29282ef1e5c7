import type { HookEvent } from '../../core/events/event';
import type { SessionEntry, SessionRecord } from '../../core/ledger/schema';
import { digest } from '../../lib/text/digest';
import type { Env } from '../../system/plugin/folders';
import { fieldOf, textOf } from '../payload';
import { type SessionMemory, sessionMemory } from '../session-memory';
import { type Heard, permission, type Reading } from './reading';

type Task = Omit<Extract<SessionRecord, { type: 'task' }>, 'type'>;

/** Each Task call as it now stands, in the order in which they began. */
const tasksOf = (top: SessionMemory): SessionEntry<'task'>[] => [
  ...new Map(top.all('task').map((task) => [task.call, task])).values(),
];

export const openTasks = (top: SessionMemory): SessionEntry<'task'>[] => tasksOf(top).filter(({ ended }) => !ended);

const save = (top: SessionMemory, { at, seq, ...task }: Task & { at?: string; seq?: number }): void =>
  top.add({ ...task, type: 'task' });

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

const linked = (call: string, ended = false): HookEvent => ({ kind: 'after-agent', call, started: call, ended });

/** A last message may come after the end was inferred. No agent is sent back: a follow-up might go to its parent. */
function endTask(top: SessionMemory, task: Task, report = ''): HookEvent[] {
  if (task.shown || (task.ended && !report)) return [];
  save(top, { ...task, ended: true, shown: report !== '' });
  return [
    linked(task.call),
    { kind: 'agent-stop', agent: { id: task.call, type: task.role }, report, continued: true },
  ];
}

/** `subagentStop` does not always come. A foreground task blocks its parent, so it is over once the parent acts. */
export const endForegroundTasks = (top: SessionMemory): HookEvent[] =>
  openTasks(top).flatMap((task) => (task.background ? [] : endTask(top, task)));

function dispatch({ top, env }: Heard, call: string, input: unknown, prompt: string): Reading {
  const type = textOf(input, 'subagent_type').replace(/^pawl:/, '');
  const role = roleOf(type, prompt);
  if (role === 'reviewer' && fieldOf(input, 'resume'))
    return {
      events: [],
      answer: () =>
        permission('deny', "A resumed agent keeps its author's context. Dispatch the reviewer without `resume`."),
    };
  return {
    events: [{ kind: 'before-agent', call, type, prompt, model: textOf(input, 'model') }],
    answer(decision) {
      if (decision.permission === 'deny') return permission('deny', decision.reason);
      save(top, {
        call,
        role,
        prompt: digest(prompt.trim()),
        background: fieldOf(input, 'run_in_background') === true,
      });
      callMemory(env, call).add({ type: 'child-of', session: top.id, agent: call, role });
      return {};
    },
  };
}

/** The Task call that an event is about: by its id, else the open one with this prompt that has no subagent yet. */
function taskOf({ payload, top }: Heard): Task | undefined {
  const ids = ['subagent_id', 'tool_call_id', 'tool_use_id'].map((key) => idOf(payload, key));
  const prompt = digest(textOf(payload, 'task').trim());
  return (
    tasksOf(top).findLast(({ call, agent = call }) => ids.includes(call) || ids.includes(agent)) ??
    openTasks(top).findLast((task) => !task.agent && task.prompt === prompt)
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
  save(top, { ...known, agent });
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
  const launched = task?.background && !task.ended && textOf(heard.payload, 'hook_event_name') === 'postToolUse';
  return { events: task && !launched ? [...endTask(heard.top, task), linked(task.call, true)] : [] };
}
