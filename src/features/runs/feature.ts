import { upgradeEnding } from '../../core/run/ending';
import type { Run } from '../../core/run/fold';
import { unique } from '../../lib/list';
import type { Feature } from '../../system/feature';
import { isSetAside, loadRun, runIdsOfSession } from '../../system/ledger/runs';
import { decide, done, skip } from './commands/done';
import { abandon, next, pause, resume, status } from './commands/lifecycle';
import { start } from './commands/start';
import { artifact, committed, handover, note, saved } from './gates';
import { announceStep, restoreStep } from './reactions/announce-step';
import { confine } from './reactions/confine';
import { adoptRun, nameArtifact, recordPrompt, recordSkill } from './reactions/observe';
import { approveOwnCommands, approveOwnFiles } from './reactions/pre-approve';
import { describe } from './report';
import { statusAtStop, typedStatus } from './status';

declare module '../../core/ledger/schema' {
  interface Gates {
    committed: true;
    handover: true;
    saved: true;
  }
}

declare module '../../core/run/facts' {
  interface Probes {
    /** The last few runs that the session started after this one. */
    runsAfter: (run: Run) => Run[];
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
  probes: ({ repo, session }) => ({
    runsAfter(run) {
      if (!repo || !session) return [];
      const ids = unique(runIdsOfSession(repo, session)).filter((id) => id > run.id && !isSetAside(repo, id));
      return ids.slice(-5).map((id) => loadRun(repo, id));
    },
  }),
};
