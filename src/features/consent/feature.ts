import validators from 'validators:./records@consentRecords';
import type { Feature } from '../../system/feature';
import { approve, grant, waive } from './commands/consent';
import { approval, branch, editedSinceAgreed, holdCode } from './gates';
import { answeredWord, askTheUser, typedWord } from './user-word';

declare module '../../core/ledger/schema' {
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
  describe: {
    approved: ({ via }) => ['The user approved', '', via, 'approved'],
    waived: ({ gate, reason, via }) => [`The user waived ${gate}`, reason, via, 'waived'],
    granted: ({ action, target, via }) => [`The user granted ${action} ${target}`, '', via, 'granted'],
  },
};
