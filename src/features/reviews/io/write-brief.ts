import { inFlight } from '../../../core/agents/rounds';
import { replaceFile } from '../../../system/files';
import type { Workspace } from '../../../system/workspace/workspace';
import { briefOnHost, pendingCalls } from '../pending-call';

/** Writes the briefs that the next dispatches point to, for the user and for hosts that cannot put one in the prompt. */
export function writeBriefs(workspace: Workspace): void {
  const facts = workspace.facts();
  const position = facts.position();
  const { step, need } = position?.current ?? {};
  const latest = position?.run.dispatches.at(-1);
  const beingRead =
    position &&
    step &&
    latest?.step === step.key &&
    latest.kind === need?.kind &&
    inFlight({ run: position.run, step, facts }, latest) &&
    (!need.review || latest.tree === facts.snapshot().tree) &&
    !position.run.log.get('reported')?.some(({ seq }) => seq > latest.seq);
  if (!beingRead) for (const call of pendingCalls(position, facts)) replaceFile(call.briefPath, briefOnHost(call));
}
