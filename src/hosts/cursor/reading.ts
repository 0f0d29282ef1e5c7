import type { HookEvent } from '../../core/events/event';
import type { Decision } from '../../core/events/reaction';
import type { Env } from '../../system/plugin/folders';
import type { SessionMemory } from '../session-memory';

/** One payload, with who sent it and where. */
export interface Heard {
  readonly payload: unknown;
  readonly env: Env;
  /** The conversation that the user sees. */
  readonly top: SessionMemory;
  readonly file: string | undefined;
}

/** What a payload means, and the part of the answer that is particular to its event. */
export interface Reading {
  readonly events: readonly HookEvent[];
  readonly answer?: (decision: Decision) => object;
}

/** Only `user_message` was seen to reach the model, although the docs name `agent_message`. So both hold it all. */
export const permission = (value: string, reason?: string): object => ({
  permission: value,
  ...(reason && { user_message: reason, agent_message: reason }),
});
