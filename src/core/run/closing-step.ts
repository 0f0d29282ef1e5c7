import type { Step } from '../ledger/parts';
import { gate } from './gate';

export const CLOSING_KEY = 'final';

/** Any run that changed code ends with green and review, whatever its source declares. Earlier evidence counts. */
export const closingStep: Step = {
  key: CLOSING_KEY,
  id: CLOSING_KEY,
  kind: 'check',
  title: 'Check and review the final code',
  text: '',
  gates: [gate('repair'), gate('green'), gate('review', 'final')],
  whenChanged: true,
};
