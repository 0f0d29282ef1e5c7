import type { Feature } from '../../system/feature';
import { report } from './commands/report';
import { summaryOf } from './report';

export const reportFeature: Feature = {
  name: 'report',
  summary: summaryOf,
  commands: [report],
};
