import { reaction } from '../../../core/events/reaction';
import { activeRun } from '../../../core/run/facts';
import { hintFor } from '../hint';
import { route } from '../router';

/** In an open run the next step is already known, and in the host's plan mode the user has chosen the process. */
export const routePrompt = reaction('tell', ['prompt'], ({ human, agent, text, inPlanMode }, facts) => {
  if (!human || agent || inPlanMode || activeRun(facts)) return undefined;
  const { entry } = route(text, facts.probe.catalog());
  // Outside git no run can start.
  if (!entry || (entry.kind === 'playbook' && !facts.repo)) return undefined;
  return { context: hintFor(entry) };
});
