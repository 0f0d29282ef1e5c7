import { existsSync } from 'node:fs';
import type { SessionEntry, SessionRecord } from '../../core/ledger/schema';
import { orElse } from '../../lib/problem/errors';
import { appendToSession, readSession } from '../../system/ledger/sessions';
import { type Env, pluginRoot } from '../../system/plugin/folders';

/** A conversation's session ledger, as the adapter's memory. */
export interface Conversation {
  readonly id: string;
  readonly all: <Type extends SessionRecord['type']>(type: Type) => readonly SessionEntry<Type>[];
  /** The place in the ledger of the latest record of a type, or -1. */
  readonly lastAt: (type: SessionRecord['type']) => number;
  readonly add: (record: SessionRecord) => void;
}

/** A state folder that cannot be used must not disarm the guard. The core reports it, when it writes there. */
export function conversationOf(env: Env, id: string): Conversation {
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

/**
 * Cursor also loads a Pawl that is installed in Claude Code, and runs the hooks of both copies at once. Each appends
 * the payload's key, and whichever comes first in the ledger answers. `again` is Cursor repeating itself.
 */
export function hear(conversation: Conversation, key: string): 'first' | 'again' | 'taken' {
  const own = { key, root: pluginRoot };
  conversation.add({ type: 'heard', ...own });
  const heard = conversation.all('heard');
  const owner = heard.find((each) => each.key === own.key && existsSync(each.root));
  if (owner && owner.root !== own.root) return 'taken';
  return heard.filter(({ root }) => root === own.root).at(-2)?.key === own.key ? 'again' : 'first';
}
