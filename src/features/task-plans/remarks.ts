import type { Facts } from '../../core/run/facts';
import type { Position } from '../../core/run/position';
import { asData } from '../../lib/text/excerpt';
import { lossWarning } from './losses';
import { nextAction } from './next-action';
import { languageOf, proposalLines } from './wording';

const LEAD = 'End your report with this one proposal, in the user’s language. It grants no permission.';

export function remarks(position: Position, facts: Facts): { guidance?: string; warnings?: string[] } {
  const { run } = position;
  const proposal = nextAction(position, facts);
  const warning = run.phase === 'open' ? lossWarning(run) : undefined;
  const lines = proposal && asData(proposalLines(languageOf(run), proposal), 700);
  const finishedOne = [...run.closed.values()].some(({ how }) => how !== 'inherited');
  return {
    ...(lines && { guidance: finishedOne ? `${LEAD}\n${lines}` : lines }),
    ...(warning && { warnings: [warning] }),
  };
}
