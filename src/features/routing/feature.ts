import type { Feature } from '../../system/feature';
import { route } from './commands/route';
import { reactions } from './reactions';

export const routingFeature: Feature = {
  name: 'routing',
  reactions,
  commands: [route],
};
