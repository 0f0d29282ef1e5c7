import runValidators from 'validators:./records@planningRecords';
import sessionValidators from 'validators:./records@planningSessionRecords';
import type { PlacedCommand } from '../../core/events/shell-calls';
import type { Feature } from '../../system/feature';
import { plan } from './commands/plan';
import { failureAdvice } from './failure-advice';
import { phase, scope } from './gates';
import { secretInCommit } from './io/commit-secrets';
import { phaseStatuses, progressFile } from './io/mirrors';
import { observeFailure } from './reactions/observe-failures';
import { askForFindings, logChangedFiles, restoreOuterPlan, stopSecretCommit } from './reactions/planning-files';
import { describe } from './report';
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
    secretInCommit: (commands: readonly PlacedCommand[]) => string | undefined;
  }
}

export const taskPlansFeature: Feature = {
  name: 'task-plans',
  records: { run: { validators: runValidators }, session: { validators: sessionValidators } },
  gates: [phase, scope],
  reactions: [observeFailure, logChangedFiles, askForFindings, restoreOuterPlan, stopSecretCommit],
  sources: [taskPlan],
  commands: [plan],
  mirrors: [progressFile, phaseStatuses],
  describe,
  afterCommand: failureAdvice,
  workingFiles: PLANNING_FILES,
  probes: (facts) => ({ secretInCommit: (commands) => secretInCommit(commands, facts) }),
};
