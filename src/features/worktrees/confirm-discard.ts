import { reaction } from '../../core/events/reaction';
import { pawlCalls } from '../../core/events/shell-calls';
import { nobodyThere } from '../../core/run/presence';

export const confirmDiscard = reaction('record', ['before-shell'], ({ command }, facts) => {
  const discards = pawlCalls(command, facts).some(
    (args) => args[0] === 'finish' && args.some((arg) => arg.startsWith('--confirm')),
  );
  if (!discards) return undefined;
  return {
    permission: nobodyThere(facts) ? 'deny' : 'ask',
    reason: 'This deletes the branch and its commits. `pawl finish keep` leaves them.',
  };
});
