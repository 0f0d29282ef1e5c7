import { lookUp } from '../../../core/content/catalog';
import { ifNew, reaction } from '../../../core/events/reaction';
import { pawlCalls } from '../../../core/events/shell-calls';
import { inContext, thisTurn, turnStart } from '../../../core/events/turn';
import type { SessionRecord } from '../../../core/ledger/schema';
import { entryText } from '../../playbooks/show';
import { principlesCited, principlesInvoked } from '../principles';

/** Three fit a hook's context with room to spare. */
const MAX_INJECTED = 3;

const reading = (name: string): SessionRecord => ({ type: 'read', name });

export const injectPrinciples = reaction('tell', ['prompt'], ({ human, agent, text }, facts) => {
  if (!human || agent) return undefined;
  const known = inContext(facts);
  const wanted = principlesInvoked(text, facts.probe.catalog()).filter(({ name }) => !known.has(name));
  if (wanted.length === 0) return undefined;
  const [given, rest] = [wanted.slice(0, MAX_INJECTED), wanted.slice(MAX_INJECTED).map(({ name }) => name)];
  const texts = given.map((entry) => `The principle ${entry.name}:\n${entryText(entry)}`);
  return {
    context: [...texts, ...(rest.length > 0 ? [`Also read \`pawl show ${rest.join(' ')}\`.`] : [])].join('\n\n'),
    session: given.map(({ name }) => reading(name)),
  };
});

/** `pawl show` records its own reading, but not from a shell that is sandboxed or has no session id. */
export const recordShown = reaction('record', ['after-shell'], ({ command, exit = 0 }, facts) => {
  const asked =
    exit === 0 ? pawlCalls(command, facts).flatMap(([verb, ...names]) => (verb === 'show' ? names : [])) : [];
  if (asked.length === 0) return undefined;
  const recorded = new Set(thisTurn(facts, 'read').map(({ name }) => name));
  const entries = asked.flatMap((name) => lookUp(facts.probe.catalog().entries, name) ?? []);
  const names = entries.flatMap(({ name, front }) => [name, ...(front.includes ?? [])]);
  return { session: names.filter((name) => !recorded.has(name)).map(reading) };
});

/** A citation of an unread principle is the user's to weigh, so it holds nothing. */
export const checkCitations = reaction('tell', ['stop'], ({ agent, message }, facts) => {
  if (agent || !message) return undefined;
  const read = new Set(facts.sessionLog('read').map(({ name }) => name));
  const unread = principlesCited(message, facts.probe.catalog()).filter(({ name }) => !read.has(name));
  if (unread.length === 0) return undefined;
  const names = unread.map(({ name }) => name).join(', ');
  const notice = `Pawl: the reply cites ${names}, which the agent has not read in this session.`;
  const told = ifNew(facts, 'citation', `${turnStart(facts)} ${notice}`);
  return told && { notice, session: [told] };
});
