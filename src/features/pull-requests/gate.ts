import type { RunEntry } from '../../core/ledger/schema';
import type { Run } from '../../core/run/fold';
import type { GateRule } from '../../core/run/gate';
import { compact } from '../../lib/list';
import { pullsSeen, verdictOnSeen } from './verdicts';

const SKIP = '`pawl skip "REASON"`';
const UNOPENED = `No pull request was seen at this commit. Push, open it, then \`pawl pr\`. If none can be opened, ${SKIP}.`;

/** What one open pull request lacks. */
function lacking(stage: string, seen: RunEntry<'pr-seen'>, run: Run): string | false {
  const { pr, state } = seen;
  if (stage === 'ready') return state !== 'ready' && `#${pr} is ${state}: \`pawl pr watch ${pr}\`.`;
  if (stage === 'verified') return !verdictOnSeen(run, seen) && `#${pr} has no verdict: \`pawl pr verify ${pr}\`.`;
  return stage === 'landed' && `#${pr} has not landed: \`pawl pr merge ${pr}\`.`;
}

/** Reads what `pawl pr` put on record, since a hook never calls the network. */
export const pr: GateRule = {
  name: 'pr',
  holds:
    '`pawl pr` has seen a pull request. `pr open`: one at the current commit. `pr ready`: the lowest open one is ready. ' +
    '`pr verified`: each open one has a verdict. `pr landed`: none is still open.',
  skippable: true,
  need({ run, facts }, { args: [given = ''] }) {
    const [stage, seen] = [given.toLowerCase(), pullsSeen(run)];
    if (stage === 'open') {
      const { head } = facts.snapshot();
      return seen.some((each) => each.head === head && each.state !== 'closed') ? undefined : { missing: [UNOPENED] };
    }
    if (seen.length === 0)
      return { missing: [`Read the state: \`pawl pr [NUMBER] --stack\`. With no pull request, ${SKIP}.`] };
    // One that waits for the pull request below it cannot be ready before that lands.
    const open = seen.filter(
      ({ state, stackedOn }) => state !== 'merged' && state !== 'closed' && !(stage === 'ready' && stackedOn),
    );
    const lines = compact(open.map((each) => lacking(stage, each, run)));
    const allStacked = open.length === 0 && seen.some(({ state }) => state === 'blocked');
    if (allStacked) lines.push('Read the bottom of the stack: `pawl pr --stack`.');
    return lines.length > 0 ? { missing: [...lines.slice(0, 5), `To stop short of that, ${SKIP}.`] } : undefined;
  },
};
