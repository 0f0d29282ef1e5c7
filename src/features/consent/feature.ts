import type { Feature } from '../../system/feature';
import { approve, grant, waive } from './commands/consent';
import { approval } from './gates/approval';
import { branch } from './gates/branch';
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
  gates: [approval, branch],
  reactions: [typedWord, answeredWord, askTheUser],
  commands: [approve, waive, grant],
  describe,
};
