import type { Feature } from '../../system/feature';
import { report } from './commands/report';

export const reportFeature: Feature = {
  name: 'report',
  commands: [report],
};
