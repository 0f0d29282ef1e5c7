import type { Facts } from '../../core/run/facts';
import type { Run } from '../../core/run/fold';

export const isTaskPlan = (run: Run): boolean => run.start.source.kind === 'task-plan';

/** The session's task plan while it is open. */
export function activeTaskPlan(facts: Facts): Run | undefined {
  const run = facts.run();
  return run?.phase === 'open' && isTaskPlan(run) ? run : undefined;
}

/** The session's open task plan, while another run that was started inside it is the session's run. */
export function outerTaskPlan(facts: Facts): Run | undefined {
  const { repo, session } = facts;
  const inner = facts.run();
  if (!repo || inner?.phase !== 'open' || isTaskPlan(inner)) return undefined;
  return facts
    .openRuns()
    .findLast((run) => isTaskPlan(run) && run.phase === 'open' && run.session === session && run.root === inner.root);
}
