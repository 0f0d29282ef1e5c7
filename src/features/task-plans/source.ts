import { markOf } from '../../core/checks/check-record';
import type { Step } from '../../core/ledger/parts';
import type { RunRecord } from '../../core/ledger/schema';
import { closingStep } from '../../core/run/closing-step';
import type { Facts } from '../../core/run/facts';
import { entriesOf, isOpen, type Run } from '../../core/run/fold';
import { gate } from '../../core/run/gate';
import type { Position } from '../../core/run/position';
import { nobodyThere } from '../../core/run/presence';
import type { Opening, Source, StartRequest } from '../../core/run/source';
import { languageIn, WORDING } from '../../lib/languages/planning-text';
import { Refusal, UsageError } from '../../lib/problem/errors';
import { digest } from '../../lib/text/digest';
import { asData, count, oneLine } from '../../lib/text/excerpt';
import { differences } from './differences';
import { lossWarning, progressRecords, progressShown } from './losses';
import { languageOf, nextAction, proposalLines } from './next-action';
import { inWorkOrder, isPhaseStep, isRemovedStep, matchSteps, type PhaseStep, planIn, stepName } from './phase-steps';
import { recap } from './recap';
import { scopeRecord, scopeStep } from './scope';
import { openBoxes, type TaskPlan } from './task-plan';

const MAX_PHASES = 500;

function runnablePlan(path: string, text: string): TaskPlan {
  const plan = planIn(text);
  if (plan.phases.length <= MAX_PHASES) return plan;
  throw new UsageError(`${path} has over ${MAX_PHASES} phases. Split it into several plans: \`pawl plan --help\`.`);
}

function openTaskPlan({ target, goal, root }: StartRequest, facts: Facts): Opening {
  const text = facts.read(target) ?? '';
  const plan = runnablePlan(target, text);
  const language = languageIn(
    [plan.title, plan.goal, plan.phases[0]?.title, facts.sessionLog('prompted').at(-1)?.text].join(),
  );
  if (plan.phases.length === 0)
    throw new Refusal(
      `${target} has no phases, so there is nothing to run. A phase looks like \`### Phase 1: Title\`.`,
    );
  const { pairs } = matchSteps(plan, [], '');
  const inherited = new Set(pairs.flatMap(({ phase, step }) => (phase.status === 'complete' ? [step] : [])));
  const differing = differences(plan.phases, target, facts, []);
  const report =
    differing.length > 0 ? [`The plan and the repository differ:\n${asData(differing.join('\n'), 900)}`] : [];
  if (inherited.size === pairs.length) {
    const { none, allInherited } = WORDING[language];
    const lines = proposalLines(language, { action: none, evidence: allInherited });
    throw new Refusal([`Every phase in ${target} says complete, so no run was opened.`, ...report, lines].join('\n'));
  }
  const steps = inWorkOrder(pairs, (step) => inherited.has(step));
  const mark = markOf(facts.snapshot(facts.repoAt(root)));
  const ids = [...inherited].map(({ id }) => id);
  const kept = `${count(ids.length, 'phase')} inherited as complete, not checked by Pawl: ${oneLine(ids.join(', '), 200)}.`;
  return {
    source: { kind: 'task-plan', name: target, digest: digest(text) },
    goal: oneLine(plan.goal || goal, 4000),
    preamble: '',
    steps: [...steps, closingStep],
    nests: true,
    records: [
      scopeRecord(plan, steps, language),
      ...[...inherited].map(({ key }): RunRecord => ({ type: 'closed', step: key, how: 'inherited', mark })),
      { type: 'plan-seen', ...progressShown(pairs, (step) => inherited.has(step)) },
    ],
    notes: [...(ids.length > 0 ? [kept] : []), ...report],
  };
}

/** Whether a closed phase must open again: a box is open, or an inherited phase no longer says complete. */
function mustReopen(run: Run, { step, phase }: PhaseStep): boolean {
  const how = run.closed.get(step.key)?.how;
  if (how === 'inherited') return phase.status !== 'complete';
  return (how === 'held' || how === 'unchecked') && openBoxes(phase).length > 0;
}

const removedStep = (step: Step): Step => ({ ...step, gates: [gate('removed', stepName(step))] });

function parkedScope(run: Run, step: Step | undefined, facts: Facts): RunRecord[] {
  if (!step || !nobodyThere(facts) || entriesOf(run, 'parked').some((parked) => parked.step === step.key)) return [];
  const question = `The goal or scope of ${run.start.source.name} was changed. Do you agree?`;
  const options = ['Approve it', 'Undo the edit'];
  return [{ type: 'parked', step: step.key, question, options, fallback: 'Keep to the agreed plan.' }];
}

/** Brings the run in line with its edited file. */
function amendTaskPlan(run: Run, facts: Facts): RunRecord[] {
  const text = facts.read(run.start.source.name) ?? '';
  const plan = runnablePlan(run.start.source.name, text);
  const amended = (steps: readonly Step[]): RunRecord => ({
    type: 'amended',
    digest: digest(text),
    preamble: '',
    steps: [...steps],
  });
  // The file is gone, or in the middle of being written. The current phase says so, and nothing is forgotten.
  if (plan.phases.length === 0) return [amended(run.steps)];
  const earlier = run.steps.filter((step) => isPhaseStep(step) || isRemovedStep(step));
  const { pairs, gone } = matchSteps(plan, earlier, `@${run.length}`);
  const reopened = new Set(pairs.flatMap((pair) => (mustReopen(run, pair) ? [pair.step.key] : [])));
  const isClosed = ({ key }: Step): boolean => run.closed.has(key) && !reopened.has(key);
  const lastAgreed = entriesOf(run, 'plan-scope').at(-1);
  const agreed = new Set(lastAgreed?.phases.map(({ step }) => step));
  const removed = gone.filter(({ key }) => agreed.has(key) || run.closed.has(key)).map(removedStep);
  const steps = inWorkOrder(pairs, isClosed);
  const scope = scopeStep(run, plan, steps);
  // A goal that is written for the first time changes nothing, and is the one to keep to from now on.
  const firstGoal = !scope && plan.goal !== '' && lastAgreed?.goal === '';
  return [
    amended([...(scope ? [scope] : []), ...removed, ...steps, closingStep]),
    ...(firstGoal ? [scopeRecord(plan, steps, languageOf(run))] : []),
    ...progressRecords(run, pairs),
    ...[...reopened].map((step): RunRecord => ({ type: 'reopened', step })),
    ...parkedScope(run, scope, facts),
  ];
}

const edited = (run: Run, facts: Facts): boolean =>
  isOpen(run) && digest(facts.read(run.start.source.name) ?? '') !== run.digest;

const LEAD = 'End your report with this one proposal, in the user’s language. It grants no permission.';

function remarks(position: Position, facts: Facts): { guidance?: string; warnings?: string[] } {
  const { run } = position;
  const proposal = nextAction(position, facts);
  const warning = run.phase === 'open' ? lossWarning(run) : undefined;
  const lines = proposal && asData(proposalLines(languageOf(run), proposal), 700);
  const finishedOne = [...run.closed.values()].some(({ how }) => how !== 'inherited');
  return {
    ...(lines && { guidance: finishedOne ? `${LEAD}\n${lines}` : lines }),
    ...(warning && { warnings: [warning] }),
  };
}

export const taskPlan: Source = {
  kind: 'task-plan',
  accepts: ({ isFile, target }, facts) =>
    isFile && facts.probe.kindOf(target, facts.read(target) ?? '') === 'task-plan',
  open: openTaskPlan,
  edited,
  amend: (run, facts) => (edited(run, facts) ? { records: amendTaskPlan(run, facts) } : undefined),
  remarks,
  recap: ({ run }, facts) => recap(run, facts),
};
