import runValidators from 'validators:./records@unattendedRecords';
import type { Feature } from '../../system/feature';
import { contract as contractCommand } from './commands/contract';
import { freeze } from './commands/freeze';
import { measureIfHarness } from './commands/measure';
import { metric as metricCommand } from './commands/metric';
import { park } from './commands/park';
import { round } from './commands/round';
import { contractOf, underContract } from './contract';
import { condition } from './gates/condition';
import { contract } from './gates/contract';
import { frozen } from './gates/frozen';
import { metric } from './gates/metric';
import { harnessOf } from './metric';
import { whyStopped } from './progress';
import { parkQuestion, pushOn, showTerms } from './reactions';
import { describe } from './report';

declare module '../../core/ledger/parts' {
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
  harnessesOf: (run) => [harnessOf(run) ?? []].flat(),
  checksOf: (run) => contractOf(run)?.until ?? [],
  unattended: underContract,
  whyPaused: whyStopped,
};
