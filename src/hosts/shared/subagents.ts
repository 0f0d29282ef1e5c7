import type { HookEvent } from '../../core/events/event';
import type { Decision } from '../../core/events/reaction';
import type { SessionRecord } from '../../core/ledger/schema';
import { uniqueBy } from '../../lib/list';
import { digest } from '../../lib/text/digest';
import { flagOf, textOf } from '../payload';
import type { SessionMemory } from '../session-memory';
import type { Heard, Hearing } from './terminal-host';

export type Subagent = Omit<Extract<SessionRecord, { type: 'subagent' }>, 'type'>;

/** The session's subagents, oldest first. */
export const subagents = (memory: SessionMemory, since = -1): Subagent[] =>
  uniqueBy(memory.all('subagent'), ({ call }) => call).filter(({ seq }) => seq > since);

export const remember = (memory: SessionMemory, { call, role, key, agent, state, background }: Subagent): void =>
  memory.add({ type: 'subagent', call, role, key, state, agent, background });

export const isAtWork = ({ state }: Subagent): boolean => state === 'called' || state === 'started';

/** Those still at work. One that the host lost is forgotten at the user's next prompt. */
export const running = (memory: SessionMemory): Subagent[] =>
  subagents(memory, memory.lastAt('prompted')).filter(isAtWork);

/** The event that ties an agent to the call that started it. */
export const linked = (call: string, started = call, ended = false): HookEvent => ({
  kind: 'after-agent',
  call,
  started,
  ended,
});

export function endOf({ call, agent = call, role }: Subagent, report: string, continued = true): HookEvent {
  return { kind: 'agent-stop', agent: { id: agent, type: role }, report, continued };
}

export function messageTo({ call, agent = call, role }: Subagent, sentBy = call): HookEvent {
  return { kind: 'before-agent', call: sentBy, type: role, prompt: '', model: '', resumes: agent };
}

/** Remembers a call that is going ahead, as the type that Pawl made it. */
export function admit(memory: SessionMemory, called: Omit<Subagent, 'state'>, decision: Decision): void {
  if (decision.permission === 'deny') return;
  remember(memory, { ...called, role: decision.agentInput?.subagent_type ?? called.role, state: 'called' });
}

/** A call to which the host gives no id, so that it is known by its prompt. `typeField` is where it names the agent. */
export function callingAgent({ input, memory }: Hearing, typeField: string): Heard {
  const call = `call-${Date.now().toString(36)}-${process.pid}`;
  const [type, prompt] = [textOf(input, typeField), textOf(input, 'prompt')];
  return {
    events: [{ kind: 'before-agent', call, type, prompt, model: textOf(input, 'model') }],
    conclude(decision) {
      const { subagent_type = type, prompt: sent = prompt } = decision.agentInput ?? {};
      admit(memory, { call, role: type, key: digest(sent) }, decision);
      return decision.agentInput && { ...Object(input), [typeField]: subagent_type, prompt: sent };
    },
  };
}

/** Such a call has returned. Gives its agent, if that was not yet seen to end. */
export function returned({ input, memory }: Hearing): Subagent | undefined {
  const key = digest(textOf(input, 'prompt'));
  const own = running(memory).findLast((each) => each.key === key);
  if (own) remember(memory, { ...own, state: 'stopped' });
  return own;
}

/** Ties an agent that has begun to the call with its key. The event that follows is its caller's. */
export function link(memory: SessionMemory, agent: string, key: string | undefined): Subagent | undefined {
  const called = subagents(memory).findLast((each) => each.state === 'called' && each.key === key);
  if (called) remember(memory, { ...called, agent, state: 'started' });
  return called;
}

/** A subagent's own stop event. It has ended unless it is sent back to work. */
export const stopping = ({ payload, memory, agent }: Hearing, report: string): Heard => ({
  events: [{ kind: 'agent-stop', report, continued: flagOf(payload, 'stop_hook_active') }],
  mute: true,
  conclude({ hold }) {
    const own = agent && subagents(memory).findLast((each) => each.agent === agent.id);
    if (own && !hold) remember(memory, { ...own, state: 'stopped' });
  },
});

/** The agents that have ended since their caller last heard of any. */
export function collect(memory: SessionMemory): HookEvent[] {
  const ended = subagents(memory).filter(({ state }) => state === 'stopped');
  for (const each of ended) remember(memory, { ...each, state: 'told' });
  return ended.map(({ call, agent }) => linked(call, agent, true));
}
