import { inFlight } from '../../../core/agents/rounds';
import { type CurrentStep, currentStep } from '../../../core/run/facts';
import { lastOf } from '../../../core/run/fold';
import { replaceFile } from '../../../system/files';
import type { Workspace } from '../../../system/workspace/workspace';
import { briefOnHost, pendingCalls } from '../pending-call';

function isBeingRead(current: CurrentStep): boolean {
  const { run, step, need, facts } = current;
  const latest = run.dispatches.at(-1);
  if (latest?.step !== step.key || latest.kind !== need.kind || !inFlight(current, latest)) return false;
  return (!need.review || latest.tree === facts.snapshot().tree) && (lastOf(run, 'reported')?.seq ?? 0) < latest.seq;
}

/** Writes the briefs that the next dispatches point to, for the user and for hosts that cannot put one in the prompt. */
export function writeBriefs(workspace: Workspace): void {
  const current = currentStep(workspace.facts());
  if (!current || isBeingRead(current)) return;
  for (const call of pendingCalls(current)) replaceFile(call.briefPath, briefOnHost(call, current));
}
