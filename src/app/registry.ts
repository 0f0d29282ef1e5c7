import type { Registry } from '../core/rules';
import { changesFeature } from '../features/changes/feature';
import { checksFeature } from '../features/checks/feature';
import { consentFeature } from '../features/consent/feature';
import { driveFeature } from '../features/drive/feature';
import { evalFeature } from '../features/eval/feature';
import { guardFeature } from '../features/guard/feature';
import { plansFeature } from '../features/plans/feature';
import { playbooksFeature } from '../features/playbooks/feature';
import { proofFeature } from '../features/proof/feature';
import { pullRequestsFeature } from '../features/pull-requests/feature';
import { reportFeature } from '../features/report/feature';
import { reviewsFeature } from '../features/reviews/feature';
import { routingFeature } from '../features/routing/feature';
import { runsFeature } from '../features/runs/feature';
import { secondOpinionFeature } from '../features/second-opinion/feature';
import { settingsFeature } from '../features/settings/feature';
import { stopCheckFeature } from '../features/stop-check/feature';
import { taskPlansFeature } from '../features/task-plans/feature';
import { unattendedFeature } from '../features/unattended/feature';
import { unitsFeature } from '../features/units/feature';
import { viewFeature } from '../features/view/feature';
import { worktreesFeature } from '../features/worktrees/feature';
import type { Feature } from '../system/feature';
import { registerRecords } from '../system/ledger/formats';
import { setUpFeature } from './commands/feature';
import { adapters } from './hosts';

export const registry: Registry<Feature> = {
  hosts: adapters,
  features: [
    runsFeature,
    routingFeature,
    worktreesFeature,
    unitsFeature,
    guardFeature,
    stopCheckFeature,
    changesFeature,
    plansFeature,
    reviewsFeature,
    checksFeature,
    proofFeature,
    taskPlansFeature,
    settingsFeature,
    unattendedFeature,
    driveFeature,
    consentFeature,
    pullRequestsFeature,
    playbooksFeature,
    secondOpinionFeature,
    evalFeature,
    reportFeature,
    viewFeature,
    ...new Set(adapters.flatMap(({ feature }) => feature ?? [])),
    setUpFeature,
  ],
};

registerRecords(registry.features);
