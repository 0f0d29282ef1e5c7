import type { SessionEntry, SessionRecord } from '../core/ledger/schema';
import { orElse } from '../lib/problem';
import { appendToSession, readSession } from '../system/ledger/sessions';
import type { Env } from '../system/plugin/folders';

/** A session's ledger, as an adapter's memory of what its host's events leave out. */
export interface SessionMemory {
  readonly id: string;
  readonly all: <Type extends SessionRecord['type']>(type: Type) => readonly SessionEntry<Type>[];
  /** The place in the ledger of the latest record of a type, or -1. */
  readonly lastAt: (type: SessionRecord['type']) => number;
  readonly add: (record: SessionRecord) => void;
}

/** A state folder that cannot be used must not disarm the guard. The core reports it, when it writes there. */
export function sessionMemory(env: Env, id: string): SessionMemory {
  const entries = (): readonly SessionEntry[] => (id ? orElse(() => readSession(env, id), []) : []);
  return {
    id,
    all: <Type extends SessionRecord['type']>(type: Type) =>
      entries().filter((entry) => entry.type === type) as SessionEntry<Type>[],
    lastAt: (type) => entries().findLastIndex((entry) => entry.type === type),
    add(record) {
      if (id) orElse(() => appendToSession(env, id, [record]), undefined);
    },
  };
}
