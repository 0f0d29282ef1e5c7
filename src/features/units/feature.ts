import type { Feature } from '../../system/feature';
import { unit } from './commands/unit';
import { units } from './gate';
import { coordinatorWritesNoCode, ownersObey } from './reactions/coordinator';
import { errandAnswered, errandEnded, errandSent, ownerActive, periodicAudit } from './reactions/watch-errands';
import { describe } from './report';

declare module '../../core/ledger/parts' {
  interface Gates {
    units: true;
  }
}

export const unitsFeature: Feature = {
  name: 'units',
  gates: [units],
  reactions: [coordinatorWritesNoCode, ownersObey, errandSent, errandEnded, errandAnswered, ownerActive, periodicAudit],
  commands: [unit],
  describe,
};
