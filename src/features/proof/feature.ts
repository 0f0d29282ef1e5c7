import validators from 'validators:./records@proofRecords';
import type { Feature } from '../../system/feature';
import { examined, proof, standsForRed } from './gates';
import { afterChecks } from './io/examine';
import { probes } from './io/probes';
import { caveats, describe, failuresSeen, sections } from './report';

declare module '../../core/ledger/schema' {
  interface Gates {
    examined: true;
    proof: true;
  }
}

export const proofFeature: Feature = {
  name: 'proof',
  records: { run: { validators } },
  gates: [examined, proof],
  probes: (facts) => ({ ...probes(facts), failuresSeen }),
  caveats,
  describe,
  report: sections,
  standsForRed,
  afterChecks,
};
