import validators from 'validators:../../core/agents/records@agentRecords';
import type { Feature } from '../../system/feature';
import { verdict } from './commands/verdict';
import { repair } from './gates/repair';
import { review } from './gates/review';
import { work } from './gates/work';
import { writeBrief } from './io/write-brief';
import { beforeAgent } from './reactions/admit-agents';
import { afterAgent, agentStop, lateFailure } from './reactions/observe-agents';
import { readOnlyReviewer } from './reactions/read-only-reviewer';

declare module '../../core/ledger/parts' {
  interface Gates {
    repair: true;
    review: true;
    work: true;
  }
}

export const reviewsFeature: Feature = {
  name: 'reviews',
  records: { run: { validators } },
  gates: [repair, review, work],
  reactions: [beforeAgent, afterAgent, agentStop, lateFailure, readOnlyReviewer],
  commands: [verdict],
  prepare: writeBrief,
};
