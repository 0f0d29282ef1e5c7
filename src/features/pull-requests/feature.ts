import runValidators from 'validators:./records@shippingRecords';
import type { Unchecked } from '../../core/ledger/format';
import type { Feature } from '../../system/feature';
import { pr as prCommand } from './commands/pr';
import { pr } from './gate';
import { noMergeByTool, noPushToTrunk, verifiedMerge } from './reactions';
import { describe, sections } from './report';
import { reportedPasses } from './verdicts';

/** Format 1 said only in words that a pull request was stacked. */
function withStackedOn(record: Unchecked): Unchecked[] | undefined {
  const below = record.type === 'pr-seen' && String(record.blockers).match(/stacked on #(\d+)/)?.[1];
  return below ? [{ ...record, stackedOn: Number(below) }] : undefined;
}

declare module '../../core/ledger/schema' {
  interface Gates {
    pr: true;
  }
}

export const pullRequestsFeature: Feature = {
  name: 'pull-requests',
  records: { run: { validators: runValidators, upgrade: withStackedOn } },
  gates: [pr],
  reactions: [verifiedMerge, noMergeByTool, noPushToTrunk],
  commands: [prCommand],
  describe,
  report: sections,
  caveats: reportedPasses,
};
