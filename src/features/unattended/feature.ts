import runValidators from 'validators:./records@unattendedRecords';
import { compact } from '../../lib/list';
import type { Feature } from '../../system/feature';
import { contract as contractCommand, freeze } from './commands/contract';
import { measureIfHarness, metric as metricCommand } from './commands/measure';
import { park, round } from './commands/round';
import { contractOf, underContract } from './contract';
import { frozen } from './frozen-paths';
import { condition, contract } from './gates/contract';
import { metric } from './gates/metric';
import { harnessOf } from './metric';
import { whyStopped } from './progress';
import { parkQuestion, pushOn, showTerms } from './reactions';
import { describe } from './report';

declare module '../../core/ledger/schema' {
  interface Gates {
    condition: true;
    contract: true;
    frozen: true;
    metric: true;
  }
}

export const unattendedFeature: Feature = {
  name: 'unattended',
  records: { run: { validators: runValidators } },
  gates: [condition, contract, frozen, metric],
  reactions: [pushOn, showTerms, parkQuestion],
  commands: [contractCommand, freeze, metricCommand, park, round],
  describe,
  verifies: measureIfHarness,
  harnessesOf: (run) => compact([harnessOf(run)]),
  checksOf: (run) => contractOf(run)?.until ?? [],
  unattended: underContract,
  whyPaused: whyStopped,
};
