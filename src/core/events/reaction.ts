import { fingerprint } from '../../lib/text/digest';
import type { AgentInput } from '../agents/dispatch';
import type { RunRecord, SessionRecord } from '../ledger/schema';
import type { Facts } from '../run/facts';
import type { EventKind, HookEvent } from './event';

export interface Decision {
  readonly permission?: 'allow' | 'ask' | 'deny';
  /** Why it asks or denies. A denial names the next command. */
  readonly reason?: string;
  /** What to do instead, where the host cannot put the question. */
  readonly ifNotAsked?: string;
  /** For the model. */
  readonly context?: string;
  /** For the user alone. */
  readonly notice?: string;
  /** Sends a stopping agent back to work with this text. */
  readonly hold?: string;
  /** Takes the place of what the model gave the Agent tool. */
  readonly agentInput?: Partial<AgentInput>;
  /** Ends the user's prompt here, with `notice` as its answer and no model turn. */
  readonly endsPrompt?: boolean;
  /** The command may outlast the host's usual time limit. */
  readonly slow?: boolean;
  /** Briefs to write for an agent that is about to start. */
  readonly files?: readonly { readonly path: string; readonly text: string }[];
  /** The id of a run to bind to this session. */
  readonly adopt?: string;
  readonly run?: readonly RunRecord[];
  readonly session?: readonly SessionRecord[];
}

/** Each stage sees what the ones before it recorded. */
export const STAGES = ['open', 'record', 'tell'] as const;
/** A `later` reaction only records, so the resident process runs it once the host has its answer. */
export type Stage = (typeof STAGES)[number] | 'later';

export interface Reaction {
  readonly stage: Stage;
  readonly react: (event: HookEvent, facts: Facts) => Decision | undefined;
}

export function reaction<Kind extends EventKind>(
  stage: Stage,
  kinds: readonly Kind[],
  react: (event: HookEvent<Kind>, facts: Facts) => Decision | undefined,
): Reaction {
  const wanted = (event: { kind: EventKind }): event is HookEvent<Kind> => kinds.some((kind) => kind === event.kind);
  return { stage, react: (event: { kind: EventKind }, facts) => (wanted(event) ? react(event, facts) : undefined) };
}

export const deny = (reason: string): Decision => ({ permission: 'deny', reason });

/** The record of saying `text` on a topic, or undefined if that is what the model's present context was last told. */
export function ifNew(facts: Facts, topic: string, text: string): SessionRecord | undefined {
  const since = facts.sessionLog('opened').at(-1)?.seq ?? -1;
  const last = facts.sessionLog('told').findLast((told) => told.topic === topic && told.seq > since);
  return last?.digest === fingerprint(text) ? undefined : { type: 'told', topic, digest: fingerprint(text) };
}
