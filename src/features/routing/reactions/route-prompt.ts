import { lookUp } from '../../../core/content/catalog';
import { reaction } from '../../../core/events/reaction';
import { inContext } from '../../../core/events/turn';
import { typedCommand } from '../../../core/events/typed-command';
import { activeRun, type Facts } from '../../../core/run/facts';
import { entriesOf, type Run } from '../../../core/run/fold';
import { resumeHint } from '../../../core/run/view';
import { entryText, withIncludes } from '../../playbooks/show';
import { isLeaving } from '../certain';
import { ownWords } from '../own-words';
import { loadCommand, route } from '../router';

/** A run that waits in this checkout: the session's own, paused, or one that an earlier session left. */
function waitingRun(facts: Facts): Run | undefined {
  const own = facts.run();
  return own?.phase === 'paused' ? own : facts.otherRuns().findLast(({ root }) => root === facts.repo?.root);
}

/** With a run at hand the next step is already known, and in the host's plan mode the user has chosen the process. */
export const routePrompt = reaction('tell', ['prompt'], ({ human, agent, text, inPlanMode }, facts) => {
  if (!human || agent || inPlanMode || activeRun(facts)) return undefined;
  const { entry } = route(text, facts.probe.catalog());
  // Outside git no run can start.
  if (!entry || (entry.kind === 'playbook' && !facts.repo) || waitingRun(facts)) return undefined;
  return {
    context: `Pawl: the ${entry.name} ${entry.kind} fits this request. Begin with ${loadCommand(entry)}, unless it is a tiny job.`,
  };
});

export const offerContract = reaction('tell', ['prompt'], ({ human, agent, text }, facts) => {
  const run = human && !agent ? activeRun(facts) : undefined;
  if (!run || entriesOf(run, 'contract').length > 0 || !isLeaving(ownWords(text))) return undefined;
  return {
    context:
      'Pawl: the user is leaving. For this run to go on without them, set a contract now: ' +
      '`pawl contract --way-out "WHEN TO GIVE UP, AND WHAT TO LEAVE"`. First get any approval or grant that it will need. ' +
      'If they want it to stop instead, `pawl pause "WHERE IT STANDS"`.',
  };
});

/**
 * What a typed skill would otherwise spend a turn to fetch: the skill that another name stands for, and a run that waits.
 * A shell line in the skill's own text would show raw on most hosts, and would make the model ask before invoking it.
 */
export const typedSkill = reaction('tell', ['prompt'], (event, facts) => {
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
  return { context: lines.join('\n\n'), session: unread.map((each) => ({ type: 'read', name: each.name })) };
});
