import { entriesOf } from '../../run/fold';
import { reaction } from '../reaction';
import { pawlCalls } from '../shell-calls';

const JUST_NOW_MS = 60_000;

/** Where the agent's shell has no session id, the run that it has just started or resumed is bound here. */
export const adoptRun = reaction('open', ['after-shell'], ({ command, agent }, facts) => {
  if (agent || !facts.session || !pawlCalls(command, facts).some(([name]) => name === 'start' || name === 'resume'))
    return undefined;
  const run = facts.otherRuns().findLast((other) => {
    const { at } = entriesOf(other, 'bound').at(-1) ?? other.start;
    return (
      other.phase === 'open' &&
      !other.session &&
      other.host === facts.host.name &&
      facts.now - Date.parse(at) < JUST_NOW_MS
    );
  });
  return run && { adopt: run.id };
});
