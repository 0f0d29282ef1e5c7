import runValidators from 'validators:../../core/checks/records@checkRunRecords';
import sessionValidators from 'validators:../../core/checks/records@checkSessionRecords';
import type { Feature } from '../../system/feature';
import { verify } from './commands/verify';
import { green } from './gates/green';
import { red } from './gates/red';
import { afterCheck, beforeCheck, checkBegan, maskedCheck } from './observe-checks';
import { describe } from './report';

declare module '../../core/ledger/parts' {
  interface Gates {
    green: true;
    red: true;
  }
}

export const checksFeature: Feature = {
  name: 'checks',
  records: { run: { validators: runValidators }, session: { validators: sessionValidators } },
  gates: [green, red],
  reactions: [beforeCheck, checkBegan, afterCheck, maskedCheck],
  commands: [verify],
  describe,
};
