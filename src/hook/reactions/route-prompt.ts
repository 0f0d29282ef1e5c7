import { ruledOut, saysToSkip } from '../../process/wishes';
import { hintFor } from '../../route/hint';
import { loadRouter } from '../../route/load-router';
import { activeRun } from '../../run/facts';
import { reaction } from '../reaction';

/** In an open run the next step is already known, and in the host's plan mode the user has chosen the process. */
export const routePrompt = reaction('tell', ['prompt'], ({ human, agent, text, inPlanMode }, facts) => {
  if (!human || agent || inPlanMode || activeRun(facts)) return undefined;
  const { entry } = loadRouter().route(text, facts.catalog());
  // Outside git no run can start.
  if (!entry || (entry.kind === 'playbook' && !facts.repo)) return undefined;
  if (saysToSkip('process', text) || ruledOut('process', facts)) return undefined;
  return { context: hintFor(entry), session: [{ type: 'routed', name: entry.name }] };
});
