import { reaction } from '../../core/events/reaction';
import { pawlCalls } from '../../core/events/shell-calls';
import { nobodyThere } from '../../core/run/facts';

/** The options of `pawl finish` that only the user may choose. */
const USERS_CHOICES = {
  '--confirm': 'This deletes the branch and its commits. `pawl finish keep` leaves them.',
  '--despite-review': 'This merges code that failed its review. `pawl finish` shows the finding.',
};

export const confirmFinish = reaction('record', ['before-shell'], ({ command }, facts) => {
  const words = pawlCalls(command, facts).flatMap((args) => (args[0] === 'finish' ? args : []));
  const reason = Object.entries(USERS_CHOICES).find(([option]) => words.some((word) => word.startsWith(option)))?.[1];
  return reason ? { permission: nobodyThere(facts) ? 'deny' : 'ask', reason } : undefined;
});
