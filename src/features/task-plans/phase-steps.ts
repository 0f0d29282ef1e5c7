import type { Step } from '../../core/ledger/schema';
import type { Facts } from '../../core/run/facts';
import type { Run } from '../../core/run/fold';
import { gate } from '../../core/run/gate';
import { UsageError } from '../../lib/problem';
import { oneLine } from '../../lib/text/excerpt';
import { readTaskPlan } from './read-task-plan';
import type { Phase, TaskPlan } from './task-plan';

// One look at a run asks for the plan several times.
let last: { text: string; plan: TaskPlan } | undefined;

export function planIn(text: string): TaskPlan {
  if (last?.text !== text) last = { text, plan: readTaskPlan(text) };
  return last.plan;
}

export const planOf = (run: Run, facts: Facts): TaskPlan => planIn(facts.read(run.start.source.name) ?? '');

/** A phase's name as the ledger can hold it. */
const storedName = ({ name }: Phase): string => oneLine(name, 200);
export const stepName = ({ gates }: Step): string => gates[0]?.args[0] ?? '';
const stepId = ({ id }: Phase): string => `phase-${id}`;

export const isPhaseStep = ({ gates }: Step): boolean => gates[0]?.name === 'phase';
export const isRemovedStep = ({ gates }: Step): boolean => gates[0]?.name === 'removed';

export interface PhaseStep {
  readonly step: Step;
  readonly phase: Phase;
}

/** The run's steps with their phases. A step whose phase has been edited since the run read it is left out. */
export function withPhases({ steps }: Pick<Run, 'steps'>, plan: TaskPlan): PhaseStep[] {
  const phases = new Map(plan.phases.map((phase) => [stepId(phase), phase]));
  return steps.filter(isPhaseStep).flatMap((step) => {
    const phase = phases.get(step.id);
    return phase && storedName(phase) === stepName(step) ? [{ step, phase }] : [];
  });
}

export const phaseOf = (step: Step, plan: TaskPlan): Phase | undefined => withPhases({ steps: [step] }, plan)[0]?.phase;

/**
 * A step for each phase. One that was there before keeps its key, and so its records, whether it was renumbered or
 * renamed. `gone` are the earlier steps that no phase matches.
 */
export function matchSteps(plan: TaskPlan, earlier: readonly Step[], unique: string) {
  const free = new Set(earlier);
  const matched = new Map<Phase, Step>();
  const tests: ((step: Step, name: string, id: string) => boolean)[] = [
    (step, name, id) => stepName(step) === name && step.id === id,
    (step, name) => stepName(step) === name,
    (step, _, id) => step.id === id,
  ];
  for (const test of tests) {
    for (const phase of plan.phases.filter((each) => !matched.has(each))) {
      const [name, id] = [storedName(phase), stepId(phase)];
      const step = [...free].find((each) => test(each, name, id));
      if (step && free.delete(step)) matched.set(phase, step);
    }
  }
  const pairs = plan.phases.map((phase): PhaseStep => {
    const id = stepId(phase);
    const key = matched.get(phase)?.key ?? `${id}${unique}`;
    const gates = [gate('phase', storedName(phase))];
    return { phase, step: { key, id, kind: 'step', title: oneLine(phase.title, 200), text: '', gates } };
  });
  return { pairs, gone: [...free] };
}

/** The plan's order, except that work under way comes first, and a phase comes after those it depends on. */
export function inWorkOrder(pairs: readonly PhaseStep[], isClosed: (step: Step) => boolean): Step[] {
  const open = pairs.filter(({ step }) => !isClosed(step));
  const begun = ({ phase }: PhaseStep): number =>
    Number(['in_progress', 'unverified', 'complete'].includes(phase.status));
  const waiting = open.toSorted((a, b) => begun(b) - begun(a));
  const unfinished = new Set(open.map(({ phase }) => phase.id));
  return pairs.map(({ step }) => {
    if (isClosed(step)) return step;
    const ready = waiting.findIndex((pair) => begun(pair) || !pair.phase.needs.some((id) => unfinished.has(id)));
    const [next] = waiting.splice(Math.max(ready, 0), 1);
    unfinished.delete(next?.phase.id ?? '');
    return next?.step ?? step;
  });
}

const MAX_PHASES = 500;

export function runnablePlan(path: string, text: string): TaskPlan {
  const plan = planIn(text);
  if (plan.phases.length <= MAX_PHASES) return plan;
  throw new UsageError(`${path} has over ${MAX_PHASES} phases. Split it into several plans: \`pawl plan --help\`.`);
}
