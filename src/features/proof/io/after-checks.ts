import { openStep } from '../../../core/run/facts';
import { entriesOf, isTaskPlan } from '../../../core/run/fold';
import type { StepContext } from '../../../core/run/gate';
import { hasGate } from '../../../core/run/steps';
import { fewOf } from '../../../lib/text/excerpt';
import type { Workspace } from '../../../system/workspace/workspace';
import { proofRecord } from '../gates';
import { verdictText } from '../report';
import { baseOf, recordedVerdict, testCommands, verdictOf } from '../subject';
import { examine } from './examine';

function isDue(context: StepContext): boolean {
  const { step, facts } = context;
  const recorded = recordedVerdict(context);
  if (recorded && recorded.outcome !== 'not-held') return false;
  // Before the fix there is no change to take out.
  return hasGate(step, 'green') || (hasGate(step, 'red') && facts.probe.edits(baseOf(context)).code.length > 0);
}

/** From its last phase on, a task plan that would end without proof is told how to say that it needs none. */
function mayBeRefactoring(context: StepContext | undefined): boolean {
  if (!context || !isTaskPlan(context.run) || entriesOf(context.run, 'refactoring')[0]) return false;
  const [phase, closing] = context.run.steps.slice(-2);
  const isNearEnd = closing && [phase?.key, closing.key].includes(context.step.key);
  return !!isNearEnd && verdictOf({ ...context, step: closing })?.outcome === 'unguarded';
}

/** The part of `pawl check` that judges the change, once the step's checks have passed. */
export async function afterChecks(workspace: Workspace): Promise<{ lines: string[]; ok: boolean }> {
  const context = openStep(workspace.facts());
  const lines: string[] = [];
  if (!context || testCommands(context).length === 0) return { lines, ok: true };
  const verdict = isDue(context) ? await examine(context, workspace.facts()) : undefined;
  if (verdict) workspace.record([proofRecord(context, verdict)]);
  if (verdict && (verdict.outcome !== 'unneeded' || verdict.why)) lines.push(verdictText(verdict));
  if (verdict?.bent[0]) lines.push(`The user will be told of changed tests: ${fewOf(verdict.bent, 5)}.`);
  if (mayBeRefactoring(openStep(workspace.facts())))
    lines.push('No test guards the change. If it alters no behaviour, say so: `pawl check --refactoring`.');
  return { lines, ok: verdict?.outcome !== 'not-held' };
}
