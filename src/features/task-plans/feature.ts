import runValidators from 'validators:./records@planningRecords';
import sessionValidators from 'validators:./records@planningSessionRecords';
import type { PlacedCommand } from '../../core/events/shell-calls';
import type { Describers } from '../../core/report/group';
import type { Feature } from '../../system/feature';
import { plan } from './commands/plan';
import { failureAdvice } from './failures';
import { secretInCommit } from './io/commit-secrets';
import { errorRows } from './io/error-table';
import { plansIn } from './io/layout';
import { progressFile } from './io/progress-log';
import { phaseStatuses } from './io/write-statuses';
import { phaseGate } from './phase-gate';
import { reactions } from './reactions';
import { scopeGate } from './scope';
import { taskPlan } from './source';
import { PLANNING_FILES } from './task-plan';

declare module '../../core/ledger/parts' {
  interface Gates {
    phase: true;
    scope: true;
  }
}

declare module '../../core/run/facts' {
  interface Probes {
    plansHere: () => string[];
    secretInCommit: (commands: readonly PlacedCommand[]) => string | undefined;
  }
}

const describe: Describers = {
  'command-failed': ({ command, error, attempt, exit }) => [
    `Ran ${command}`,
    error,
    `attempt ${attempt}`,
    `exit ${exit}`,
  ],
};

export const taskPlansFeature: Feature = {
  name: 'task-plans',
  records: { run: { validators: runValidators }, session: { validators: sessionValidators } },
  gates: [phaseGate, scopeGate],
  reactions,
  sources: [taskPlan],
  commands: [plan],
  mirrors: [progressFile, phaseStatuses, errorRows],
  describe,
  afterCommand: failureAdvice,
  workingFiles: PLANNING_FILES,
  probes: (facts) => ({
    plansHere: () => plansIn(facts),
    secretInCommit: (commands) => secretInCommit(commands, facts),
  }),
};
