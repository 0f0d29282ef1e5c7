import type { HookEvent } from '../../core/events/event';
import type { Decision } from '../../core/events/reaction';
import type { Conversation } from './conversation';

/** One payload, with who sent it and where. */
export interface Heard {
  readonly payload: unknown;
  /** The conversation that the user sees. */
  readonly top: Conversation;
  readonly file: string | undefined;
  /** Notes that the next new conversation in this workspace may be this one's subagent. */
  readonly expectChild: () => void;
}

/** What a payload means, and the part of the answer that is particular to its event. */
export interface Reading {
  readonly events: readonly HookEvent[];
  readonly answer?: (decision: Decision) => object;
}

/** Only `user_message` was seen to reach the model, although the docs name `agent_message`. So both hold it all. */
export const permission = (value: 'allow' | 'ask' | 'deny', reason?: string): object => ({
  permission: value,
  ...(reason && { user_message: reason, agent_message: reason }),
});

/** Outside the shell Cursor ignores `ask` and runs the tool, so what needs the user is refused. */
export const refusal = ({ permission: wanted, reason }: Decision): object | undefined =>
  wanted === 'deny' || wanted === 'ask' ? permission('deny', reason) : undefined;
