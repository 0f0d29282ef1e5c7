import { assignmentAt } from '../../../core/agents/dispatch';
import { boundAt, inFlight } from '../../../core/agents/rounds';
import { entriesOf } from '../../../core/run/fold';
import { replaceFile } from '../../../system/files';
import type { Workspace } from '../../../system/workspace/workspace';
import { reviewerBrief } from '../reviewer-brief';
import { implementerBrief, reviewSubject } from '../run-briefs';

const recordVerdict = (run: string): string =>
  `\n## Record your verdict\n\nRun \`pawl verdict --run ${run} pass\`. For a failure, put \`fail "[important] path:line text"\` in place of \`pass\`, with one argument per finding.\n`;

/** Writes the brief that the next dispatch points to. */
export function writeBrief(workspace: Workspace): void {
  const facts = workspace.facts();
  const position = facts.position();
  const assignment = position && assignmentAt(position, facts);
  if (!assignment) return;
  const { context, need, briefPath } = assignment;
  const latest = context.run.dispatches.at(-1);
  const beingRead =
    latest?.kind === need.kind && inFlight(context, latest) && (!need.review || latest.tree === facts.snapshot().tree);
  if (beingRead && facts.exists(briefPath)) return;
  const brief = need.review
    ? reviewerBrief(reviewSubject(context, need.review, workspace.history()))
    : implementerBrief(assignment, workspace.history());
  const last = entriesOf(context.run, 'reported').findLast(({ seq }) => seq > boundAt(context.run));
  const reportsShow = facts.host.can.showAgentResults || (last?.status ?? last?.pass) !== undefined;
  const reporting = need.review && !reportsShow ? facts.host.localise(recordVerdict(context.run.id)) : '';
  replaceFile(briefPath, brief + reporting);
}
