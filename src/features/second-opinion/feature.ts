import type { Feature } from '../../system/feature';
import { review } from './commands/review';

export const secondOpinionFeature: Feature = {
  name: 'second-opinion',
  commands: [review],
};
