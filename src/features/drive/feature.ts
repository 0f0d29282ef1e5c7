import validators from 'validators:./records@driveRecords';
import type { AgentCall } from '../../core/agents/fold';
import { group } from '../../core/report/group';
import { stepIds } from '../../core/run/fold';
import type { Feature } from '../../system/feature';
import { drive } from './commands/drive';
import { goals } from './goals';
import { otherDriver } from './io/lock';
import { costText } from './wording';

declare module '../../core/ledger/schema' {
  interface Gates {
    goals: true;
  }
}

declare module '../../core/run/facts' {
  interface Probes {
    /** Whether another process is driving that run. */
    isDriven: (runId: string) => boolean;
  }
}

const DRIVEN = '`pawl drive` is carrying this run. Wait for it to end; `pawl pause` stops it after this call.';

export const driveFeature: Feature = {
  name: 'drive',
  records: { run: { validators } },
  gates: [goals],
  commands: [drive],
  probes: ({ repo }) => ({ isDriven: (id) => !!repo && !!otherDriver(repo, id) }),
  // No step may close on an agent's half-made edit, and the editor must not dispatch beside the driver.
  blocker: (run, facts) =>
    facts.probe.isDriven(run.start.parent ?? run.id) ? { code: 'driven', running: true, missing: [DRIVEN] } : undefined,
  describe: {
    goal: ({ goal, until, branch }) => [`Took up a goal: ${goal}`, `Until ${until}`, branch, 'started'],
    'goals-ended': ({ why }) => ['No further goal is worth doing', why, '', 'ended'],
  },
  report(run, most) {
    const costed = run.dispatches.filter(({ tokens, ms }) => tokens || ms);
    const idOf = stepIds(run);
    const jobOf = ({ agent, kind }: AgentCall): string =>
      run.verdicts.filter(({ by }) => by === agent).length > 1 ? 'spec and quality reviews' : kind;
    return [group('Agent calls', costed, most, (call) => [idOf(call.step), jobOf(call), call.model, costText(call)])];
  },
};
