import type { Repo } from '../../core/run/code';
import { type CurrentStep, currentStep } from '../../core/run/facts';
import { stepText, viewOf, viewText } from '../../core/run/view';
import { Refusal, UsageError } from '../../lib/problem';
import type { Workspace } from '../workspace/workspace';
import type { Outcome } from './command';

export function requireRepo(workspace: Workspace): Repo {
  const { repo, cwd } = workspace.facts();
  if (repo) return repo;
  throw new UsageError(
    `${cwd} is not in a git repository, and Pawl ties its evidence to git trees. Run \`git init\`, then try again.`,
  );
}

/** The current step of an open run, or a refusal that says where things stand. */
export function requireStep(workspace: Workspace): CurrentStep {
  requireRepo(workspace);
  workspace.settle();
  const step = currentStep(workspace.facts());
  if (step) return step;
  throw new Refusal(stepText(workspace.facts()));
}

/** Where the run stands now. Every command that moves a run ends with this, so that no turn is spent asking. */
export function stepOutcome(
  workspace: Workspace,
  options: { lead?: readonly string[]; sameStep?: string; code?: number } = {},
): Outcome {
  const { lead = [], sameStep, code = 0 } = options;
  workspace.settle();
  const facts = workspace.facts();
  const view = viewOf(facts.position(), facts);
  return { code, json: view, text: [...lead, viewText(view, facts, view.step?.id !== sameStep)].join('\n') };
}

/** Whether the step is still open, after what a command recorded. */
export const stillAt = (workspace: Workspace, key: string): boolean =>
  workspace.facts().position()?.current?.step.key === key;
