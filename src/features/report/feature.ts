import type { Feature } from '../../system/feature';
import { report } from './commands/report';
import { summaryOf } from './report';

export const reportFeature: Feature = {
  name: 'report',
  summary: (run, facts) => summaryOf(run, facts),
  commands: [report],
};
