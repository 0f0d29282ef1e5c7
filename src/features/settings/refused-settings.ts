import { ifNew, reaction } from '../../core/events/reaction';

/** A project setting that has no effect is said to have none. */
export const refusedSettings = reaction('tell', ['prompt'], ({ human }, facts) => {
  const notice = human ? facts.settings().refused : undefined;
  const told = notice && ifNew(facts, 'settings', notice);
  return notice && told ? { notice, session: [told] } : undefined;
});
