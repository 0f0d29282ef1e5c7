import sessionValidators from 'validators:./records@cursorSessionRecords';
import type { Feature } from '../../system/feature';
import { followShell, reviewersOnly, sandboxedVerdict, verifiedInSession } from './sessionless-shell';

export const cursorFeature: Feature = {
  name: 'cursor',
  records: { session: { validators: sessionValidators } },
  reactions: [reviewersOnly, sandboxedVerdict, verifiedInSession, followShell],
};
