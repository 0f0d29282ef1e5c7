import { resultText } from '../../../core/checks/results';
import { reaction } from '../../../core/events/reaction';
import { activeRun } from '../../../core/run/facts';
import { joinFiles } from '../../../lib/diff';
import { beyondEndedRun, ownChanges } from '../../changes/own-changes';
import { briefOutsideRun } from '../../reviews/outside-run';
import { resultsFor } from '../missing-check';
import { diffOf, unreviewed } from '../missing-review';

/** A reviewer that is dispatched while a change with no run needs its review gets Pawl's brief. */
export const briefReviewer = reaction('record', ['before-agent'], (event, facts) => {
  if (event.agent || event.type !== facts.host.agentType('reviewer') || activeRun(facts)) return undefined;
  for (const whole of ownChanges(facts)) {
    const change = beyondEndedRun(whole, facts);
    const why = unreviewed(change, facts)?.paths;
    if (!why) continue;
    const [diff, checks] = [joinFiles(diffOf(change, facts)), resultsFor(change, facts).map(resultText)];
    return briefOutsideRun(event, { repo: change.repo, paths: change.paths, diff, why, checks }, facts);
  }
  return undefined;
});
