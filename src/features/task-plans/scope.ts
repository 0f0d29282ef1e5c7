import type { Step } from '../../core/ledger/parts';
import type { RunRecord } from '../../core/ledger/schema';
import { entriesOf, type Run } from '../../core/run/fold';
import { type GateRule, gate, inStep } from '../../core/run/gate';
import type { Language } from '../../lib/languages/planning-text';
import { digest } from '../../lib/text/digest';
import { asData, oneLine } from '../../lib/text/excerpt';
import { editDistance } from '../../lib/text/nearest';
import { languageOf } from './next-action';
import { isPhaseStep, planOf, stepName } from './phase-steps';
import type { TaskPlan } from './task-plan';

const storedGoal = ({ goal }: TaskPlan): string => oneLine(goal, 4000);

/** Punctuation, case and wrapping do not change what a goal says. */
const gist = (text: string): string => text.toLowerCase().replace(/[^\p{L}\p{N}]+/gu, '');

export const scopeRecord = (plan: TaskPlan, steps: readonly Step[], language: Language): RunRecord => ({
  type: 'plan-scope',
  goal: storedGoal(plan),
  phases: steps.filter(isPhaseStep).map((step) => ({ step: step.key, name: stepName(step) })),
  language,
});

/** A corrected or shortened name is the same work. */
function reworded(before: string, after: string): boolean {
  const [a, b] = [gist(before), gist(after)];
  return a.includes(b) || editDistance(a, b) <= Math.max(a.length, b.length) * 0.4;
}

/** What the plan asks for now that the user has not agreed to. */
function unagreedChanges(run: Run, plan: TaskPlan, steps: readonly Step[]): string[] {
  const { goal = '', phases = [] } = entriesOf(run, 'plan-scope').at(-1) ?? {};
  const agreed = new Map(phases.map(({ step, name }) => [step, name]));
  const added = steps.filter(isPhaseStep).flatMap((step) => {
    const name = agreed.get(step.key);
    if (name === undefined) return [`Added: ${step.title}`];
    return reworded(name, stepName(step)) ? [] : [`Replaced "${name}" with: ${step.title}`];
  });
  const now = storedGoal(plan);
  // In a long goal, show the part that differs.
  const differsAt = goal.split('').findIndex((letter, n) => letter !== now[n]);
  const from = Math.max(0, (differsAt < 0 ? goal.length : differsAt) - 120);
  const part = (text: string): string => (from > 0 ? '…' : '') + oneLine(text.slice(from), 240);
  const moved = goal !== '' && gist(goal) !== gist(now);
  return [...(moved ? [`Goal was: ${part(goal)}`, `Goal is now: ${part(now) || '(none)'}`] : []), ...added];
}

/** The step that waits for the user's yes, if one is needed. Its key changes with the plan, which voids an earlier yes. */
export function scopeStep(run: Run, plan: TaskPlan, steps: readonly Step[]): Step | undefined {
  const changes = unagreedChanges(run, plan, steps);
  if (changes.length === 0) return undefined;
  const key = `scope-${entriesOf(run, 'plan-scope').length}-${digest(gist(storedGoal(plan)) + changes.join('\n'))}`;
  return { key, id: 'scope', kind: 'approval', title: 'The goal or scope changed', text: '', gates: [gate('scope')] };
}

/** The user said yes to a task plan's changed goal or added phases. */
export const scopeGate: GateRule = {
  name: 'scope',
  need(context) {
    if (inStep(context, 'approved').length > 0) return undefined;
    const ways = 'Show them, then run `pawl approve`, which asks them; or undo the edit.';
    const { run, facts } = context;
    const changes = asData(unagreedChanges(run, planOf(run, facts), run.steps).join('\n'), 900);
    return {
      kind: 'approval',
      user: true,
      missing: [`This change to the plan needs the user's yes. ${ways}\n${changes}`],
    };
  },
  onClose: ({ run, facts }) => ({ records: [scopeRecord(planOf(run, facts), run.steps, languageOf(run))] }),
};
