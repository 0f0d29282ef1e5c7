import runValidators from 'validators:../../core/checks/records@checkRunRecords';
import sessionValidators from 'validators:../../core/checks/records@checkSessionRecords';
import { upgradeChecks } from '../../core/checks/upgrade';
import type { Feature } from '../../system/feature';
import { check } from './commands/check';
import { verify } from './commands/verify';
import { green } from './gates/green';
import { red } from './gates/red';
import { checkProbes } from './io/probes';
import { afterCheck, beforeCheck, checkBegan, watchSettings } from './observe-checks';
import { changedChecks, checkCaveats, describe, report } from './report';

export const checksFeature: Feature = {
  name: 'checks',
  records: {
    run: { validators: runValidators, upgrade: upgradeChecks },
    session: { validators: sessionValidators, upgrade: upgradeChecks },
  },
  gates: [green, red],
  reactions: [beforeCheck, checkBegan, afterCheck, watchSettings],
  commands: [check, verify],
  probes: checkProbes,
  caveats: checkCaveats,
  checkoutCaveats: changedChecks,
  describe,
  report,
};
