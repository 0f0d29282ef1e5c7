import validators from 'validators:./records@planRecords';
import { gateRules } from '../../core/rules';
import type { Feature } from '../../system/feature';
import { droppedChecks, removed } from './amend';
import { lint } from './commands/lint';
import { lane } from './groups';
import { artifactFaults } from './io/artifact';
import { checkPlan, kindOf, lintDocument } from './io/lint';
import { planTicks } from './io/plan-ticks';
import { reactions } from './reactions';
import { plan } from './source';

declare module '../../core/ledger/schema' {
  interface Gates {
    removed: true;
  }
}

declare module '../../core/run/facts' {
  interface Probes {
    kindOf: typeof kindOf;
    checkPlan: typeof checkPlan;
    artifactFaults: typeof artifactFaults;
    lintDocument: typeof lintDocument;
  }
}

export const plansFeature: Feature = {
  name: 'plans',
  records: { run: { validators } },
  caveats: droppedChecks,
  describe: {
    'check-dropped': ({ command, task }) => [`The plan no longer checks ${task} with ${command}`, '', '', ''],
  },
  gates: [lane, removed],
  reactions,
  sources: [plan],
  commands: [lint],
  mirrors: [planTicks],
  probes: ({ registry }) => ({
    kindOf: (...args) => kindOf(...args),
    checkPlan: (...args) => checkPlan(...args),
    artifactFaults: (input) => artifactFaults({ ...input, gates: gateRules(registry) }),
    lintDocument: (input, kind) => lintDocument({ ...input, gates: gateRules(registry) }, kind),
  }),
};
