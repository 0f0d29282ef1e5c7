import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import type { AgentInput } from '../../core/agents/dispatch';
import type { HookEvent } from '../../core/events/event';
import type { Decision } from '../../core/events/reaction';
import { orElse } from '../../lib/problem/errors';
import { readText, replaceFile } from '../../system/files';
import { safeName, sessionsFolder } from '../../system/ledger/sessions';
import type { Env } from '../../system/plugin/folders';
import { textOf } from '../payload';
import type { SessionMemory } from '../session-memory';
import { admit, link, running, subagents } from '../shared/subagents';
import { shippedText } from '../shared/terminal-host';

// Codex has no agent types for plugins, and OpenAI's API encrypts the message for a subagent. So the role is in the
// task's name, and the brief waits in a file until the subagent's start hook can give it as context.

export const spawnArguments = ({ subagent_type, description, prompt, model }: AgentInput): object => ({
  task_name: `${subagent_type}_${description.toLowerCase().replace(/[^a-z0-9]+/g, '_')}`,
  fork_turns: 'none',
  ...(model && { model }),
  message: prompt,
});

const roleIn = (taskName: string): string => taskName.match(/^pawl_(implementer|reviewer|explorer)/)?.[0] ?? '';
const readable = (message: string): string => (/^[\w+/=-]{60,}$/.test(message) ? '' : message);
const briefFile = (env: Env, memory: SessionMemory, call: string): string =>
  join(sessionsFolder(env), `${safeName(memory.id)}-${safeName(call)}.brief`);

/** A call of `spawn_agent`, and the input that it goes ahead with. */
export function spawning(call: string, input: unknown, memory: SessionMemory, env: Env) {
  const name = textOf(input, 'task_name');
  const [type, prompt] = [roleIn(name), readable(textOf(input, 'message'))];
  const event: HookEvent = { kind: 'before-agent', call, type, prompt, model: textOf(input, 'model') };
  function inputFor(decision: Decision): object | undefined {
    const brief = decision.agentInput?.prompt;
    const earlier = subagents(memory);
    // Codex refuses a name that it has had, and a second round has the name of the first.
    const key = brief && name && earlier.some((each) => each.key === name) ? `${name}_${earlier.length}` : name;
    admit(memory, { call, role: type, key }, decision);
    if (!brief) return undefined;
    replaceFile(briefFile(env, memory, call), brief);
    // By default a subagent is given its caller's whole conversation.
    return { ...Object(input), ...(name ? { task_name: key, fork_turns: 'none' } : { fork_context: false }) };
  }
  return { event, inputFor };
}

/** A further message for a subagent, which is named by its id or its task. */
export function messaging(call: string, input: unknown, memory: SessionMemory): HookEvent[] {
  const target = (textOf(input, 'target') || textOf(input, 'id')).split('/').at(-1);
  const to = subagents(memory).findLast(({ key, agent }) => key === target || agent === target);
  return to ? [{ kind: 'before-agent', call, type: to.role, prompt: '', model: '', resumes: to.agent ?? to.call }] : [];
}

/** Only the first line of a subagent's transcript says which task it is. */
const taskOf = (transcript: string): string | undefined =>
  orElse(() => readFileSync(transcript, 'utf8').match(/"agent_path":"[^"]*\/([^"/]+)"/)?.[1], undefined);

/** A subagent has begun: the event that ties it to its call, and what it is to be told. */
export function starting(payload: unknown, memory: SessionMemory, env: Env): { events: HookEvent[]; brief: string } {
  const started = textOf(payload, 'agent_id');
  const key = taskOf(textOf(payload, 'transcript_path')) ?? running(memory).findLast(({ agent }) => !agent)?.key;
  const called = key === undefined ? undefined : link(memory, started, key);
  if (!called) return { events: [], brief: '' };
  const file = briefFile(env, memory, called.call);
  const role = roleIn(called.role).replace('pawl_', '');
  const brief = [role && shippedText(`agents/${role}.md`), readText(file)].filter(Boolean).join('\n\n');
  rmSync(file, { force: true });
  return { events: [{ kind: 'after-agent', call: called.call, started, ended: false }], brief };
}
