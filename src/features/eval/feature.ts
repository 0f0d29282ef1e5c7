import type { Feature } from '../../system/feature';
import { evaluate } from './commands/evaluate';

export const evalFeature: Feature = {
  name: 'eval',
  commands: [evaluate],
};
