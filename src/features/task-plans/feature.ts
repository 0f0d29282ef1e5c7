import runValidators from 'validators:./records@planningRecords';
import sessionValidators from 'validators:./records@planningSessionRecords';
import type { PlacedCommand } from '../../core/events/shell-calls';
import type { Feature } from '../../system/feature';
import { scopeGate } from './amend';
import { plan } from './commands/plan';
import { failureAdvice } from './failures';
import { secretInCommit } from './io/commit-secrets';
import { plansIn } from './io/layout';
import { progressFile } from './io/progress-log';
import { errorRows, phaseStatuses } from './io/write-back';
import { phaseGate } from './phase-gate';
import { reactions } from './reactions';
import { taskPlan } from './source';
import { PLANNING_FILES } from './task-plan';

declare module '../../core/ledger/schema' {
  interface Gates {
    scope: true;
  }
}

declare module '../../core/run/facts' {
  interface Probes {
    plansHere: () => string[];
    secretInCommit: (commands: readonly PlacedCommand[]) => string | undefined;
  }
}

export const taskPlansFeature: Feature = {
  name: 'task-plans',
  records: { run: { validators: runValidators }, session: { validators: sessionValidators } },
  gates: [phaseGate, scopeGate],
  reactions,
  sources: [taskPlan],
  commands: [plan],
  mirrors: [progressFile, phaseStatuses, errorRows],
  describe: {
    'command-failed': (each) => [`Ran ${each.command}`, each.error, `attempt ${each.attempt}`, `exit ${each.exit}`],
  },
  afterCommand: failureAdvice,
  workingFiles: PLANNING_FILES,
  probes: (facts) => ({
    plansHere: () => plansIn(facts),
    secretInCommit: (commands) => secretInCommit(commands, facts),
  }),
};
