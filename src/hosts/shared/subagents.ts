import type { HookEvent } from '../../core/events/event';
import type { Decision } from '../../core/events/reaction';
import type { SessionRecord } from '../../core/ledger/schema';
import type { SessionMemory } from '../session-memory';

export type Subagent = Omit<Extract<SessionRecord, { type: 'subagent' }>, 'type'>;

/** The session's subagents, oldest first. */
export const subagents = (memory: SessionMemory, since = -1): Subagent[] => [
  ...new Map(memory.all('subagent').flatMap((each) => (each.seq > since ? [[each.call, each] as const] : []))).values(),
];

export function remember(memory: SessionMemory, { call, role, key, agent, state }: Subagent): void {
  memory.add({ type: 'subagent', call, role, key, state, ...(agent && { agent }) });
}

/** Those still at work. One that the host lost is forgotten at the user's next prompt. */
export const running = (memory: SessionMemory): Subagent[] =>
  subagents(memory, memory.lastAt('prompted')).filter(({ state }) => state === 'called' || state === 'started');

/** For a host that gives its tool calls no id. */
export const newCallId = (): string => `call-${Date.now().toString(36)}-${process.pid}`;

/** Remembers a call that is going ahead, as the type that Pawl made it. */
export function admit(memory: SessionMemory, called: Omit<Subagent, 'state'>, decision: Decision): void {
  if (decision.permission === 'deny') return;
  remember(memory, { ...called, role: decision.agentInput?.subagent_type ?? called.role, state: 'called' });
}

/** Ties an agent that has begun to the call with its key. */
export function link(memory: SessionMemory, agent: string, key: string): Subagent | undefined {
  const called = subagents(memory).findLast((each) => each.state === 'called' && each.key === key);
  if (called) remember(memory, { ...called, agent, state: 'started' });
  return called;
}

/** An agent that has ended, and was not sent back to work. */
export function markStopped(memory: SessionMemory, agent: string, { hold }: Decision): void {
  const own = hold ? undefined : subagents(memory).findLast((each) => each.agent === agent);
  if (own) remember(memory, { ...own, state: 'stopped' });
}

/** The agents that have ended since their caller last heard of any. */
export function collect(memory: SessionMemory): HookEvent[] {
  return subagents(memory).flatMap((each): HookEvent[] => {
    if (each.state !== 'stopped') return [];
    remember(memory, { ...each, state: 'told' });
    return [{ kind: 'after-agent', call: each.call, started: each.agent ?? '', ended: true }];
  });
}
