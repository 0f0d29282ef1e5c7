import type { Feature } from '../../system/feature';
import { config } from './commands/config';
import { refusedSettings } from './refused-settings';

export const settingsFeature: Feature = {
  name: 'settings',
  reactions: [refusedSettings],
  commands: [config],
};
