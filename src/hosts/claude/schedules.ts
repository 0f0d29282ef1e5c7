import { join } from 'node:path';
import { orElse } from '../../lib/problem';
import { fingerprint } from '../../lib/text/digest';
import { readText } from '../../system/files';
import type { Env } from '../../system/plugin/folders';
import { fieldOf, listOf, textOf } from '../payload';
import { sessionMemory } from '../session-memory';

const keyOf = (prompt: string): string => fingerprint(prompt.trim().replace(/\s+/g, ' '));

/** Those that outlive a session are in a file, which an agent can also write by itself. */
const savedTasks = ({ CLAUDE_PROJECT_DIR: project }: Env): readonly unknown[] =>
  orElse(() => listOf(JSON.parse(readText(join(project ?? '', '.claude/scheduled_tasks.json')) ?? '{}'), 'tasks'), []);

function tasksIn(payload: unknown, env: Env): readonly unknown[] {
  const [tool, input] = [textOf(payload, 'tool_name'), fieldOf(payload, 'tool_input')];
  if (tool === 'CronCreate') return [Object.assign({ recurring: true }, input)];
  if (tool === 'ScheduleWakeup') return [input];
  return tool ? [] : [...listOf(payload, 'session_crons'), ...savedTasks(env)];
}

/**
 * A scheduled prompt arrives exactly as a typed one does, so Pawl notes each that it sees scheduled.
 * Returns whether this payload is one of them firing.
 */
export function followSchedules(payload: unknown, env: Env): boolean {
  const memory = sessionMemory(env, textOf(payload, 'session_id'));
  const dueOf = (prompt: string) => memory.all('scheduled').findLast((each) => each.prompt === prompt)?.due;
  for (const task of tasksIn(payload, env).filter((each) => textOf(each, 'prompt'))) {
    const [prompt, due] = [keyOf(textOf(task, 'prompt')), fieldOf(task, 'recurring') ? 'again' : 'once'] as const;
    if (![due, 'again'].includes(dueOf(prompt) ?? '')) memory.add({ type: 'scheduled', prompt, due });
  }
  if (textOf(payload, 'hook_event_name') !== 'UserPromptSubmit') return false;
  const prompt = keyOf(textOf(payload, 'prompt'));
  const due = dueOf(prompt);
  if (due === 'once') memory.add({ type: 'scheduled', prompt, due: 'fired' });
  return due === 'once' || due === 'again';
}
