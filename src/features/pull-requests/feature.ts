import runValidators from 'validators:./records@shippingRecords';
import type { Feature } from '../../system/feature';
import { pr as prCommand } from './commands/pr';
import { pr } from './gate';
import { noMergeByTool, noPushToTrunk, verifiedMerge } from './reactions';
import { describe, sections } from './report';
import { upgradeSight } from './upgrade';
import { reportedPasses } from './verdicts';

declare module '../../core/ledger/parts' {
  interface Gates {
    pr: true;
  }
}

export const pullRequestsFeature: Feature = {
  name: 'pull-requests',
  records: { run: { validators: runValidators, upgrade: upgradeSight } },
  gates: [pr],
  reactions: [verifiedMerge, noMergeByTool, noPushToTrunk],
  commands: [prCommand],
  describe,
  report: sections,
  caveats: reportedPasses,
};
