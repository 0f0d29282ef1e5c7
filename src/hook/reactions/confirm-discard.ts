import { nobodyThere } from '../../run/presence';
import { pawlCalls } from '../../shell/calls';
import { reaction } from '../reaction';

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
