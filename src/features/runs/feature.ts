import { upgradeEnding } from '../../core/run/ending';
import type { Feature } from '../../system/feature';
import { decide } from './commands/decide';
import { done, skip } from './commands/done';
import { abandon, pause, resume } from './commands/lifecycle';
import { next, status } from './commands/next';
import { start } from './commands/start';
import { artifact } from './gates/artifact';
import { committed } from './gates/committed';
import { handover, saved } from './gates/handover';
import { note } from './gates/note';
import { adoptRun } from './reactions/adopt-run';
import { announceStep, restoreStep, statusAtStop, typedStatus } from './reactions/announce-step';
import { confine } from './reactions/confine';
import { nameArtifact } from './reactions/name-artifact';
import { approveOwnCommands, approveOwnFiles } from './reactions/pre-approve';
import { recordPrompt, recordSkill } from './reactions/session-facts';
import { describe } from './report';

declare module '../../core/ledger/parts' {
  interface Gates {
    artifact: true;
    committed: true;
    handover: true;
    saved: true;
  }
}

export const runsFeature: Feature = {
  name: 'runs',
  records: { run: { upgrade: upgradeEnding, optional: ['said'] } },
  gates: [artifact, committed, handover, saved, note],
  reactions: [
    adoptRun,
    announceStep,
    restoreStep,
    statusAtStop,
    typedStatus,
    confine,
    nameArtifact,
    approveOwnCommands,
    approveOwnFiles,
    recordPrompt,
    recordSkill,
  ],
  commands: [decide, done, skip, resume, pause, abandon, next, status, start],
  describe,
};
