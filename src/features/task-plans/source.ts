import { markOf } from '../../core/checks/check-record';
import type { RunRecord } from '../../core/ledger/schema';
import { type Facts, nobodyThere } from '../../core/run/facts';
import { isOpen, lastOf, type Run } from '../../core/run/fold';
import { closingStep } from '../../core/run/gate';
import type { Position } from '../../core/run/position';
import type { Opening, Source, StartRequest } from '../../core/run/source';
import { languageIn, WORDING } from '../../lib/languages/planning-text';
import { compact } from '../../lib/list';
import { Refusal } from '../../lib/problem';
import { digest } from '../../lib/text/digest';
import { asData, count, oneLine } from '../../lib/text/excerpt';
import { amendTaskPlan, lossWarning, progressShown, scopeRecord } from './amend';
import { differences } from './faults';
import { languageOf, nextAction, proposalLines } from './next-action';
import { inWorkOrder, matchSteps, runnablePlan } from './phase-steps';
import { recap } from './recap';

function openTaskPlan({ target, goal, root }: StartRequest, facts: Facts): Opening {
  const text = facts.read(target) ?? '';
  const plan = runnablePlan(target, text);
  const said = [plan.title, plan.goal, plan.phases[0]?.title, facts.sessionLog('prompted').at(-1)?.text];
  const language = languageIn(said.join());
  const form = 'A phase looks like `### Phase 1: Title`.';
  if (plan.phases.length === 0) throw new Refusal(`${target} has no phases, so there is nothing to run. ${form}`);
  const { pairs } = matchSteps(plan, [], '');
  const inherited = new Set(pairs.flatMap(({ phase, step }) => (phase.status === 'complete' ? [step] : [])));
  const differing = differences(plan, target, facts, []).join('\n');
  const report = differing ? [`The plan and the repository differ:\n${asData(differing, 900)}`] : [];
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

const edited = (run: Run, facts: Facts): boolean =>
  isOpen(run) && digest(facts.read(run.start.source.name) ?? '') !== run.digest;

const LEAD = 'End your report with this one proposal, in the user’s language. It grants no permission.';
const GO_ON = 'If the user asked for this work too, go on with it, and report when you stop.';

function remarks(position: Position, facts: Facts): { guidance?: string; warnings?: string[] } {
  const { run } = position;
  const proposal = nextAction(position, facts);
  const warning = run.phase === 'open' ? lossWarning(run) : undefined;
  const lines = proposal && asData(proposalLines(languageOf(run), proposal), 700);
  const finishedOne = [...run.closed.values()].some(({ how }) => how !== 'inherited');
  const canGoOn = position.current && !position.current.need.user;
  // Under a contract a stop would only be pushed back, at the cost of a turn.
  const mustGoOn = canGoOn && lastOf(run, 'contract') && nobodyThere(facts);
  const lead = finishedOne && !mustGoOn && (canGoOn ? `${GO_ON} ${LEAD}` : LEAD);
  return { ...(lines && { guidance: compact([lead, lines]).join('\n') }), warnings: compact([warning]) };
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
