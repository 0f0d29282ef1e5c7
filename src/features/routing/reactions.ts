import { join } from 'node:path';
import { lookUp } from '../../core/content/catalog';
import { ifNew, reaction } from '../../core/events/reaction';
import { pawlCalls } from '../../core/events/shell-calls';
import { inContext, thisTurn, turnStart } from '../../core/events/turn';
import { typedCommand } from '../../core/events/typed-command';
import type { SessionRecord } from '../../core/ledger/schema';
import { activeRun, type Facts } from '../../core/run/facts';
import { entriesOf, type Run } from '../../core/run/fold';
import { resumeHint } from '../../core/run/view';
import { entryText, withIncludes } from '../playbooks/show';
import { ownWords } from './own-words';
import { principlesCited, principlesInvoked } from './principles';
import { isLeaving, loadCommand, route } from './router';

/** Subagents get their brief and nothing else, or they would start planning again. */
const bootstrap = reaction('open', ['session-start'], ({ agent }, facts) => {
  if (agent) return undefined;
  const skill = facts.read(join(facts.pluginRoot, 'skills/using-pawl/SKILL.md')) ?? '';
  const opened = { type: 'opened', host: facts.host.name, attended: facts.attended() } as const;
  return {
    session: [opened],
    ...(facts.host.injectsBootstrap && { context: skill.replace(/^---[\s\S]*?\n---\s*/, '').trim() }),
  };
});

/** A run that waits in this checkout: the session's own, paused, or one that an earlier session left. */
function waitingRun(facts: Facts): Run | undefined {
  const own = facts.run();
  return own?.phase === 'paused' ? own : facts.otherRuns().findLast(({ root }) => root === facts.repo?.root);
}

/** With a run at hand the next step is already known, and in the host's plan mode the user has chosen the process. */
const routePrompt = reaction('tell', ['prompt'], ({ human, agent, text, inPlanMode }, facts) => {
  if (!human || agent || inPlanMode || activeRun(facts)) return undefined;
  const { entry } = route(text, facts.probe.catalog());
  // Outside git no run can start.
  if (!entry || (entry.kind === 'playbook' && !facts.repo) || waitingRun(facts)) return undefined;
  const begin = `Begin with ${loadCommand(entry)}, unless it is a tiny job.`;
  return { context: `Pawl: the ${entry.name} ${entry.kind} fits this request. ${begin}` };
});

const offerContract = reaction('tell', ['prompt'], ({ human, agent, text }, facts) => {
  const run = human && !agent ? activeRun(facts) : undefined;
  if (!run || entriesOf(run, 'contract').length > 0 || !isLeaving(ownWords(text))) return undefined;
  return {
    context:
      'Pawl: the user is leaving. For this run to go on without them, set a contract now: ' +
      '`pawl contract --way-out "WHEN TO GIVE UP, AND WHAT TO LEAVE"`. First get any approval or grant that it will need, and ask them to stay until its dialog is answered. ' +
      'If they want it to stop instead, `pawl pause "WHERE IT STANDS"`.',
  };
});

/**
 * What a typed skill would otherwise spend a turn to fetch: the skill that another name stands for, and a run that waits.
 * A shell line in the skill's own text would show raw on most hosts, and would make the model ask before invoking it.
 */
const typedSkill = reaction('tell', ['prompt'], (event, facts) => {
  const name = event.agent ? undefined : typedCommand(event)?.name;
  const entry = name ? lookUp(facts.probe.catalog().entries, name) : undefined;
  if (entry?.kind !== 'skill') return undefined;
  const known = inContext(facts);
  const included = withIncludes(facts.probe.catalog(), entry.name).slice(1);
  const unread = included.filter((each) => !known.has(each.name));
  const startsRun = [entry, ...included].some(({ body }) => /`pawl (start|resume)\b/.test(body));
  const waiting = startsRun && !activeRun(facts) && waitingRun(facts);
  const lines = [...unread.map(entryText), ...(waiting ? [resumeHint(waiting)] : [])];
  if (lines.length === 0) return undefined;
  return { context: lines.join('\n\n'), session: unread.map((each) => reading(each.name)) };
});

/** Three fit a hook's context with room to spare. */
const MAX_INJECTED = 3;

const reading = (name: string): SessionRecord => ({ type: 'read', name });

const injectPrinciples = reaction('tell', ['prompt'], ({ human, agent, text }, facts) => {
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
const recordShown = reaction('record', ['after-shell'], ({ command, exit = 0 }, facts) => {
  const asked =
    exit === 0 ? pawlCalls(command, facts).flatMap(([verb, ...names]) => (verb === 'show' ? names : [])) : [];
  if (asked.length === 0) return undefined;
  const recorded = new Set(thisTurn(facts, 'read').map(({ name }) => name));
  const entries = asked.flatMap((name) => lookUp(facts.probe.catalog().entries, name) ?? []);
  const names = entries.flatMap(({ name, front }) => [name, ...(front.includes ?? [])]);
  return { session: names.filter((name) => !recorded.has(name)).map(reading) };
});

/** A citation of an unread principle is the user's to weigh, so it holds nothing. */
const checkCitations = reaction('tell', ['stop'], ({ agent, message }, facts) => {
  if (agent || !message) return undefined;
  const read = new Set(facts.sessionLog('read').map(({ name }) => name));
  const unread = principlesCited(message, facts.probe.catalog()).filter(({ name }) => !read.has(name));
  if (unread.length === 0) return undefined;
  const names = unread.map(({ name }) => name).join(', ');
  const notice = `Pawl: the reply cites ${names}, which the agent has not read in this session.`;
  const told = ifNew(facts, 'citation', `${turnStart(facts)} ${notice}`);
  return told && { notice, session: [told] };
});

export const reactions = [
  bootstrap,
  injectPrinciples,
  recordShown,
  checkCitations,
  routePrompt,
  offerContract,
  typedSkill,
];
