import validators from 'validators:./records@unitRecords';
import type { Feature } from '../../system/feature';
import { unit } from './commands/unit';
import { units } from './gate';
import { coordinatorWritesNoCode, ownersObey } from './reactions/coordinator';
import { admitOwners, ownerActive, periodicAudit } from './reactions/watch-owners';
import { describe, sections } from './report';

declare module '../../core/ledger/parts' {
  interface Gates {
    units: true;
  }
}

export const unitsFeature: Feature = {
  name: 'units',
  records: { run: { validators, optional: ['owner-active', 'audited'] } },
  gates: [units],
  reactions: [coordinatorWritesNoCode, ownersObey, admitOwners, ownerActive, periodicAudit],
  commands: [unit],
  describe,
  report: sections,
};
