import type { Facts } from '../../core/run/facts';
import { isOpen, type Run } from '../../core/run/fold';
import type { Source } from '../../core/run/source';
import { digest } from '../../lib/text/digest';
import { planning } from './load-planning';

const edited = (run: Run, facts: Facts): boolean =>
  isOpen(run) && digest(facts.read(run.start.source.name) ?? '') !== run.digest;

export const taskPlan: Source = {
  kind: 'task-plan',
  accepts: ({ isFile, target }, facts) =>
    isFile && facts.documents().kindOf(target, facts.read(target) ?? '') === 'task-plan',
  open: (request, facts) => planning().openTaskPlan(request, facts),
  edited,
  amend: (run, facts) => (edited(run, facts) ? { records: planning().amendTaskPlan(run, facts) } : undefined),
  remarks: (position, facts) => planning().remarks(position, facts),
  recap: ({ run }, facts) => planning().recap(run, facts),
};
