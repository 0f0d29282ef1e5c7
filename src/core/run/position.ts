import { shellWord } from '../../lib/text/quote';
import { failedReviews, implementersOf, isDone } from '../agents/rounds';
import { markOf } from '../checks/check-record';
import { isCode } from '../checks/code-paths';
import type { Gate, RunRecord, Step } from '../ledger/schema';
import { gateRule, gateRules } from '../rules';
import { ending } from './ending';
import type { Facts } from './facts';
import { firstOpenStep, isOpen, joinOf, keepsToBranch, type Run, withRecords } from './fold';
import { gate, gateId, inStep, isSkipped, isWaived, type Need, type NeedKind, type StepContext } from './gate';
import { sourceOf } from './source';
import { digestAt } from './step-document';

/** A state of the checkout in which no gate can be judged, with the way out of it. */
function obstacle(run: Run, facts: Facts): string | undefined {
  const repo = facts.workRepo();
  if (!repo)
    return `The run's worktree ${run.root} is gone. \`pawl worktree\` makes it again from its branch, or \`pawl abandon\`.`;
  const { branch, operation } = facts.checkout(repo);
  if (operation)
    return `A ${operation} is in progress. Resolve its conflicts and run \`git ${operation} --continue\`, or \`git ${operation} --abort\`.`;
  if (run.start.source.kind !== 'plan' || !run.branch || branch === run.branch) return undefined;
  const back = `\`git switch ${shellWord(run.branch)}\``;
  if (!branch) return `HEAD is detached. Keep any new commits with \`git branch NAME\`, then ${back}.`;
  return keepsToBranch(run)
    ? `The run is on ${run.branch}, but ${branch} is checked out. Run ${back}, or \`pawl resume --here\` to move the run.`
    : undefined;
}

export interface Position {
  /** The run with `pending` applied. */
  readonly run: Run;
  /** What follows from the evidence and is not in the ledger yet: amendments, closed steps, the end. */
  readonly pending: readonly RunRecord[];
  /** Absent once the run has ended. */
  readonly current?: {
    readonly step: Step;
    readonly need: Need & { readonly kind: NeedKind };
    /** The gates behind `need`; none when the checkout or the source file is in the way. */
    readonly unmet: readonly Gate[];
  };
}

/** The step's gates and those that follow them, less any that were waived or skipped. */
function gatesInForce(context: StepContext): Gate[] {
  const applies = (each: Gate): boolean =>
    !isWaived(context, 'step') && !isWaived(context, gateId(each)) && !isSkipped(context, gateId(each));
  const following = ({ name }: Gate): Gate[] =>
    gateRules(context.facts.registry).flatMap((rule) => (rule.follows === name ? gate(rule.name) : []));
  return context.step.gates.filter(applies).flatMap((each) => [each, ...following(each).filter(applies)]);
}

function unmetGates(context: StepContext): Map<Gate, Need> {
  const unmet = new Map<Gate, Need>();
  // Its gates held in its lane.
  if (joinOf(context.run, context.step.key)?.merged) return unmet;
  for (const gate of gatesInForce(context)) {
    const rule = gateRule(context.facts.registry, gate.name);
    if (rule?.last && unmet.size > 0) continue;
    const need: Need | undefined = rule
      ? rule.need(context, gate)
      : { missing: [`This Pawl has no gate ${gate.name}. Update it, or \`pawl abandon\`.`] };
    if (need?.alone) unmet.clear();
    if (need) unmet.set(gate, { code: gate.name, ...need });
    if (need?.alone) break;
  }
  return unmet;
}

function merged(context: StepContext, needs: readonly Need[]): Need & { kind: NeedKind } {
  const { step } = context;
  const said = needs.filter(({ code }) => !needs.some(({ covers }) => covers === code));
  const need: Need = Object.assign({}, ...needs.toReversed(), { missing: said.flatMap(({ missing }) => missing) });
  const fixing = step.tasks && failedReviews(context).length > 0;
  // Until an implementer has had its turn, whatever a task lacks is that implementer's job.
  const unstarted =
    step.tasks && step.implementer && !need.alone && !need.review && !fixing && !implementersOf(context).some(isDone);
  return { ...need, kind: need.kind ?? (fixing ? 'fix' : step.kind), ...(unstarted && !need.user && { work: true }) };
}

function closing(context: StepContext): RunRecord[] {
  const { step, facts } = context;
  const gates = gatesInForce(context);
  const results = gates.flatMap((gate) => gateRule(facts.registry, gate.name)?.onClose?.(context, gate) ?? []);
  const approved = results.find((result) => result.approved)?.approved;
  const judged = gates.length === 0 ? 'skipped' : results.some(({ unchecked }) => unchecked) ? 'unchecked' : 'held';
  const how = inStep(context, 'waived').length > 0 ? 'waived' : judged;
  return [
    ...results.flatMap(({ records = [] }) => records),
    { type: 'closed', step: step.key, how, mark: markOf(facts.snapshot()), approved },
  ];
}

/** An edit to an approved document voids the yes. */
const voidedApprovals = (run: Run, facts: Facts): RunRecord[] =>
  [...run.closed.values()].flatMap(({ step, approved }) =>
    approved && digestAt(facts, approved.path) !== approved.digest ? [{ type: 'reopened' as const, step }] : [],
  );

/** The engine: closes every step whose gates hold, in order, and says what the first of the others needs. */
export function locate(recorded: Run, facts: Facts): Position {
  const { features } = facts.registry;
  let run = recorded;
  const pending: RunRecord[] = [];
  const add = (records: readonly RunRecord[]): void => {
    run = withRecords(run, records);
    pending.push(...records);
  };
  const blocked = (need: Need): Position => {
    const step = firstOpenStep(run) ?? run.steps.at(-1);
    return { run, pending, ...(step && { current: { step, need: { kind: step.kind, ...need }, unmet: [] } }) };
  };
  if (run.phase === 'paused') {
    const why = features.map(({ whyPaused }) => whyPaused?.(run)).find(Boolean) ?? 'The run is paused.';
    return blocked({ missing: [`${why} \`pawl resume\` goes on with it.`] });
  }
  if (!isOpen(run)) return { run, pending };
  const inTheWay = obstacle(run, facts);
  if (inTheWay) return blocked({ missing: [inTheWay] });
  const { records = [], faults = [] } = sourceOf(run, facts).amend?.(run, facts) ?? {};
  if (faults.length > 0) return blocked({ missing: faults });
  add([...records, ...voidedApprovals(run, facts)]);
  const [first] = features.flatMap(({ blocker }) => blocker?.(run, facts) ?? []);
  if (first) return blocked(first);

  for (let step = firstOpenStep(run); step; step = firstOpenStep(run)) {
    const context = { run, step, facts };
    if (step.whenChanged && !facts.changedSince(run.start.base).some(isCode)) {
      add([{ type: 'closed', step: step.key, how: 'unneeded', mark: markOf(facts.snapshot()) }]);
      continue;
    }
    const unmet = unmetGates(context);
    if (unmet.size > 0)
      return { run, pending, current: { step, need: merged(context, [...unmet.values()]), unmet: [...unmet.keys()] } };
    add(closing(context));
  }
  // The last step is judged in the same breath as the end, so that its evidence is of the final tree.
  const last = run.steps.at(-1)?.key ?? '';
  const lastClosing = pending.findLast((record) => record.type === 'closed' && record.step === last);
  if (lastClosing?.type !== 'closed') {
    add([{ type: 'reopened', step: last }]);
    const again = locate(run, facts);
    return { ...again, pending: [...pending, ...again.pending] };
  }
  add([ending(run, lastClosing, facts)]);
  return { run, pending };
}
