import type { Facts } from './facts';

/** Nobody is there to answer a question: the session is headless, or the run was set to go on alone. */
export const nobodyThere = (facts: Facts): boolean =>
  !facts.attended() || facts.registry.features.some(({ unattended }) => unattended?.(facts));
