import type { RunEntry } from '../../core/ledger/schema';
import type { GateRule, StepContext } from '../../core/run/gate';
import { patchVerdicts, pullsSeen, verdictOnSeen } from './verdicts';

type Seen = RunEntry<'pr-seen'>;

const SKIP = '`pawl skip "REASON"`';

function unopened({ facts }: StepContext, seen: readonly Seen[]): string[] {
  const { head } = facts.snapshot();
  if (seen.some((each) => each.head === head && each.state !== 'closed')) return [];
  return [`No pull request was seen at this commit. Push, open it, then \`pawl pr\`. If none can be opened, ${SKIP}.`];
}

/** Each says what one open pull request lacks. */
function lacking(stage: string, { run }: StepContext): (seen: Seen) => string | false {
  const verdicts = patchVerdicts(run);
  return (seen) => {
    const { pr, state } = seen;
    if (stage === 'ready') return state !== 'ready' && `#${pr} is ${state}: \`pawl pr watch ${pr}\`.`;
    if (stage === 'verified')
      return !verdictOnSeen(verdicts, seen) && `#${pr} has no verdict: \`pawl pr verify ${pr}\`.`;
    return stage === 'landed' && `#${pr} has not landed: \`pawl pr merge ${pr}\`.`;
  };
}

/** Reads what `pawl pr` put on record, since a hook never calls the network. */
export const pr: GateRule = {
  name: 'pr',
  holds:
    '`pawl pr` has seen a pull request. `pr open`: one at the current commit. `pr ready`: the lowest open one is ready. ' +
    '`pr verified`: each open one has a verdict. `pr landed`: none is still open.',
  skippable: true,
  need(context, { args: [given = ''] }) {
    const [stage, seen] = [given.toLowerCase(), pullsSeen(context.run)];
    if (stage === 'open') {
      const missing = unopened(context, seen);
      return missing.length > 0 ? { missing } : undefined;
    }
    if (seen.length === 0)
      return { missing: [`Read the state: \`pawl pr [NUMBER] --stack\`. With no pull request, ${SKIP}.`] };
    // One that waits for the pull request below it cannot be ready before that lands.
    const open = seen.filter(
      ({ state, stackedOn }) => state !== 'merged' && state !== 'closed' && !(stage === 'ready' && stackedOn),
    );
    const lines = open.map(lacking(stage, context)).flatMap((line) => line || []);
    const allStacked = open.length === 0 && seen.some(({ state }) => state === 'blocked');
    if (allStacked) lines.push('Read the bottom of the stack: `pawl pr --stack`.');
    return lines.length > 0 ? { missing: [...lines.slice(0, 5), `To stop short of that, ${SKIP}.`] } : undefined;
  },
};
