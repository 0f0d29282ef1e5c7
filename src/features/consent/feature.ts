import validators from 'validators:./records@consentRecords';
import type { Feature } from '../../system/feature';
import { editedSinceAgreed } from './agreed';
import { approve, grant, waive } from './commands/consent';
import { approval } from './gates/approval';
import { branch } from './gates/branch';
import { holdCode } from './hold-code';
import { describe } from './report';
import { answeredWord, askTheUser, typedWord } from './user-word';

declare module '../../core/ledger/parts' {
  interface Gates {
    approval: true;
    branch: true;
  }
}

export const consentFeature: Feature = {
  name: 'consent',
  records: { run: { validators } },
  blocker: editedSinceAgreed,
  gates: [approval, branch],
  reactions: [holdCode, typedWord, answeredWord, askTheUser],
  commands: [approve, waive, grant],
  describe,
};
