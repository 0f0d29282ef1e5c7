import type { Facts } from '../../core/run/facts';
import { isOpen, type Run } from '../../core/run/fold';
import type { Position } from '../../core/run/position';
import type { Source } from '../../core/run/source';
import { digest } from '../../lib/text/digest';
import { asData } from '../../lib/text/excerpt';
import { amendTaskPlan, openTaskPlan } from './follow-plan';
import { lossWarning } from './losses';
import { languageOf, nextAction, proposalLines } from './next-action';
import { recap } from './recap';

const edited = (run: Run, facts: Facts): boolean =>
  isOpen(run) && digest(facts.read(run.start.source.name) ?? '') !== run.digest;

export const taskPlan: Source = {
  kind: 'task-plan',
  accepts: ({ isFile, target }, facts) =>
    isFile && facts.probe.kindOf(target, facts.read(target) ?? '') === 'task-plan',
  open: (request, facts) => openTaskPlan(request, facts),
  edited,
  amend: (run, facts) => (edited(run, facts) ? { records: amendTaskPlan(run, facts) } : undefined),
  remarks: (position, facts) => remarks(position, facts),
  recap: ({ run }, facts) => recap(run, facts),
};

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
