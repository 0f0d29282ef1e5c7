import { ifNew, reaction } from '../../core/events/reaction';
import type { Feature } from '../../system/feature';
import { config } from './commands/config';

/** A project setting that has no effect is said to have none. */
const refusedSettings = reaction('tell', ['prompt'], ({ human }, facts) => {
  const notice = human ? facts.settings().refused : undefined;
  const told = notice && ifNew(facts, 'settings', notice);
  return notice && told ? { notice, session: [told] } : undefined;
});

export const settingsFeature: Feature = {
  name: 'settings',
  reactions: [refusedSettings],
  commands: [config],
};
