import type { HookEvent } from '../../core/events/event';
import type { SessionEntry, SessionRecord } from '../../core/ledger/schema';
import { digest } from '../../lib/text/digest';
import type { Conversation } from './conversation';

export type Task = Omit<Extract<SessionRecord, { type: 'task' }>, 'type'>;

/** Each call as it now stands, in the order in which they began. */
export const tasksOf = (conversation: Conversation): SessionEntry<'task'>[] => [
  ...new Map(conversation.all('task').map((task) => [task.call, task])).values(),
];

export const openTasks = (conversation: Conversation): SessionEntry<'task'>[] =>
  tasksOf(conversation).filter(({ ended }) => !ended);

export function saveTask(conversation: Conversation, task: Task & { at?: string; seq?: number }): void {
  const { at, seq, ...fields } = task;
  conversation.add({ ...fields, type: 'task' });
}

/** Cursor's ids can hold a line break. */
export const plainId = (id: string): string => id.replace(/\s+/g, '_');

export const promptDigest = (prompt: string): string => digest(prompt.trim());

/** The brief decides, since any kind of subagent can be handed one. */
export function roleOf(type: string, prompt: string): string {
  const brief = prompt.match(/\.pawl[\\/]runs[\\/]\S{1,200}-(implement|fix|review)\.md\b/)?.[1];
  return brief && type !== 'reviewer' ? (brief === 'review' ? 'reviewer' : 'implementer') : type || 'subagent';
}

export const linked = ({ call }: Task): HookEvent<'after-agent'> => ({
  kind: 'after-agent',
  call,
  started: call,
  ended: false,
});

/**
 * Ends a task, with its last message if Cursor showed one. A message may come after the end was inferred.
 * The agent is never sent back to work: it is not known who would get a follow-up.
 */
export function endTask(conversation: Conversation, task: Task, report = ''): HookEvent[] {
  if (task.shown || (task.ended && !report)) return [];
  saveTask(conversation, { ...task, ended: true, shown: report !== '' });
  return [linked(task), { kind: 'agent-stop', agent: { id: task.call, type: task.role }, report, continued: true }];
}

/** `subagentStop` does not always come. A foreground task blocks its parent, so it is over once the parent acts. */
export const endForegroundTasks = (conversation: Conversation): HookEvent[] =>
  openTasks(conversation).flatMap((task) => (task.background ? [] : endTask(conversation, task)));
