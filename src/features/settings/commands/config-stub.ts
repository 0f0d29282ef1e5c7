import type { Command } from '../../../system/cli/command';
import { loadBundle } from '../../../system/plugin/load-bundle';

export const config: Command = {
  name: 'config',
  usage: '[get KEY | set KEY VALUE… | unset KEY]',
  summary: "List the settings with their values and origins, or read or change one. `set` writes the project's file.",
  options: { user: 'Use your own settings file, which applies to every project.' },
  run: (call) => loadBundle<typeof import('../../../app/bundles/config')>('config').config(call),
};
