import type { SessionEntry, SessionRecord } from '../ledger/schema';
import type { Facts } from '../run/facts';

/** A turn runs from one human prompt to the next, however many stops and notifications lie between. */
export const turnStart = (facts: Facts): number => facts.sessionLog('prompted').at(-1)?.seq ?? -1;

function after<Type extends SessionRecord['type']>(facts: Facts, type: Type, start: number): SessionEntry<Type>[] {
  return facts.sessionLog(type).filter(({ seq }) => seq > start);
}

export const thisTurn = <Type extends SessionRecord['type']>(facts: Facts, type: Type): SessionEntry<Type>[] =>
  after(facts, type, turnStart(facts));

/** The names of what the model has read since its context last began anew. */
export const inContext = (facts: Facts): Set<string> =>
  new Set(after(facts, 'read', facts.sessionLog('opened').at(-1)?.seq ?? -1).map(({ name }) => name));
