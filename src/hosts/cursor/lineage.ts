import { join } from 'node:path';
import { orElse } from '../../lib/problem/errors';
import { digest } from '../../lib/text/digest';
import { readText, replaceFile } from '../../system/files';
import { type Env, userFolder } from '../../system/plugin/folders';
import { type Conversation, conversationOf } from './conversation';
import { openTasks, saveTask } from './tasks';

const KEPT_PARENTS = 8;
const LONGEST_TASK_MS = 6 * 60 * 60 * 1000;

/** Who an event is from: the conversation that the user sees, and its subagent if it is one's. */
export interface Speaker {
  readonly top: Conversation;
  readonly agent?: { readonly id: string; readonly type: string };
}

const parentsFile = (env: Env, roots: readonly string[]): string =>
  join(userFolder('state', env), 'cursor-parents', digest(roots[0] ?? ''));

const parentsIn = (env: Env, roots: readonly string[]): string[] =>
  orElse(() => (readText(parentsFile(env, roots)) ?? '').split('\n').filter(Boolean), []);

/** Lists a conversation among those that lately started a subagent in this workspace. */
export function expectChild(env: Env, roots: readonly string[], parent: string): void {
  const parents = [...parentsIn(env, roots).filter((id) => id !== parent), parent].slice(-KEPT_PARENTS);
  orElse(() => replaceFile(parentsFile(env, roots), parents.join('\n')), undefined);
}

/**
 * A subagent's events carry a new conversation id and no parent, so only their order links the two. A conversation
 * that nobody opened, first heard while a task runs in this workspace, is taken for that task's subagent.
 */
export function speakerOf(own: Conversation, env: Env, roots: readonly string[]): Speaker {
  const [known] = own.all('child-of');
  if (known) return { top: conversationOf(env, known.session), agent: { id: known.agent, type: known.role } };
  const firstHeard = own.all('heard')[0]?.at;
  if (!firstHeard || own.lastAt('opened') >= 0 || own.lastAt('task') >= 0) return { top: own };
  const running = parentsIn(env, roots)
    .map((id) => conversationOf(env, id))
    .flatMap((top) => openTasks(top).map((task) => ({ top, task })))
    .filter(
      ({ task }) => (task.claimed || task.at <= firstHeard) && Date.now() - Date.parse(task.at) < LONGEST_TASK_MS,
    );
  const unclaimed = running.filter(({ task }) => !task.claimed);
  const candidates = unclaimed.length > 0 ? unclaimed : running;
  const newest = candidates.at(-1);
  if (!newest) return { top: own };
  const { top, task } = newest;
  // Among tasks of several kinds its role would be a guess, and a wrong guess would refuse an implementer's edits.
  const role = running.every((each) => each.task.role === task.role) ? task.role : '';
  own.add({ type: 'child-of', session: top.id, agent: task.call, role });
  saveTask(top, { ...task, claimed: true });
  return { top, agent: { id: task.call, type: role } };
}
