import validators from 'validators:./records@unitRecords';
import type { Feature } from '../../system/feature';
import { unit } from './commands/unit';
import { reactions } from './reactions';
import { describe, sections, unitsGate } from './units';

declare module '../../core/ledger/schema' {
  interface Gates {
    units: true;
  }
}

export const unitsFeature: Feature = {
  name: 'units',
  records: { run: { validators, optional: ['owner-active', 'audited'] } },
  gates: [unitsGate],
  reactions,
  commands: [unit],
  describe,
  report: sections,
};
