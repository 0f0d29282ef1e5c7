import type { Facts } from '../../core/run/facts';
import { isOpen, type Run } from '../../core/run/fold';
import type { Source } from '../../core/run/source';
import { digest } from '../../lib/text/digest';
import { amendTaskPlan, openTaskPlan } from './follow-plan';
import { recap } from './recap';
import { remarks } from './remarks';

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
