import runValidators from 'validators:./records@shippingRecords';
import type { Feature } from '../../system/feature';
import { pr as prCommand } from './commands/pr';
import { pr } from './gate';
import { noPushToTrunk, verifiedMerge } from './reactions';
import { describe } from './report';

declare module '../../core/ledger/parts' {
  interface Gates {
    pr: true;
  }
}

export const pullRequestsFeature: Feature = {
  name: 'pull-requests',
  records: { run: { validators: runValidators } },
  gates: [pr],
  reactions: [verifiedMerge, noPushToTrunk],
  commands: [prCommand],
  describe,
};
