import validators from 'validators:./records@reviewRecords';
import sessionValidators from 'validators:./records@reviewSessionRecords';
import type { Mark } from '../../core/run/code';
import type { Run } from '../../core/run/fold';
import type { Feature } from '../../system/feature';
import { checkoutCaveats, reviewCaveats } from './caveats';
import { verdict } from './commands/verdict';
import { repair, review } from './gates/review';
import { work } from './gates/work';
import { pastWork } from './io/past-work';
import { writeBriefs } from './io/write-brief';
import { beforeAgent, readOnlyReviewer } from './reactions/admit-agents';
import { hearQuestion, hearUser } from './reactions/hear-user';
import { afterAgent, agentStop, briefOpened, lateFailure } from './reactions/observe-agents';
import { upgradeRunCall, upgradeSessionCall } from './upgrade';

declare module '../../core/ledger/schema' {
  interface Gates {
    work: true;
  }
}

declare module '../../core/run/facts' {
  interface Probes {
    /** The last few runs that began before this one, oldest first, without lanes. */
    runsBefore: (id: string) => Run[];
    /** The tests that failed without the change, from the feature that proves it. */
    failuresSeen?: (run: Run, stepKey: string) => readonly { test: string; output: string }[];
    /** A line for each commit since a mark. */
    commitsSince: (mark: Mark) => readonly string[];
  }
}

export const reviewsFeature: Feature = {
  name: 'reviews',
  records: {
    run: { validators, upgrade: upgradeRunCall },
    session: { validators: sessionValidators, upgrade: upgradeSessionCall },
  },
  gates: [repair, review, work],
  reactions: [beforeAgent, afterAgent, agentStop, briefOpened, lateFailure, hearQuestion, hearUser, readOnlyReviewer],
  commands: [verdict],
  caveats: reviewCaveats,
  checkoutCaveats,
  describe: { 'already-built': ({ note }) => ['Closed a task that other work had built', note, '', 'no change'] },
  probes: pastWork,
  prepare: writeBriefs,
};
