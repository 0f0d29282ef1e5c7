import { failedReviews, implementersOf, isDone } from '../agents/rounds';
import { markOf } from '../checks/check-record';
import { isCode } from '../checks/code-paths';
import type { Gate, Step } from '../ledger/parts';
import type { RunRecord } from '../ledger/schema';
import { gateRule, gateRules } from '../rules';
import { ending } from './ending';
import type { Facts } from './facts';
import { isOpen, type Run, withRecords } from './fold';
import { gateId, inStep, isSkipped, isWaived, type Need, type NeedKind, type StepContext } from './gate';
import { joinOf } from './lanes';
import { obstacle } from './obstacle';
import { sourceOf } from './source';
import { digestAt } from './step-document';
import { firstOpenStep } from './steps';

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

const isLifted = (context: StepContext, gate: Gate): boolean =>
  isWaived(context, 'step') || isWaived(context, gateId(gate)) || isSkipped(context, gateId(gate));

const gatesOf = (context: StepContext): Gate[] =>
  context.step.gates.flatMap((gate) => {
    const rules = isLifted(context, gate) ? [] : gateRules(context.facts.registry);
    return [gate, ...rules.flatMap(({ name, follows }) => (follows === gate.name ? { name, args: [] } : []))];
  });

function unmetGates(context: StepContext): { gate: Gate; need: Need }[] {
  const unmet: { gate: Gate; need: Need }[] = [];
  // Its gates held in its lane.
  if (joinOf(context.run, context.step.key)?.merged) return unmet;
  for (const gate of gatesOf(context)) {
    const rule = gateRule(context.facts.registry, gate.name);
    if (isLifted(context, gate) || (rule?.last && unmet.length > 0)) continue;
    const need = rule
      ? rule.need(context, gate)
      : { missing: [`This Pawl has no gate ${gate.name}. Update it, or \`pawl abandon\`.`] };
    if (need?.alone) return [{ gate, need: { code: gate.name, ...need } }];
    if (need) unmet.push({ gate, need: { code: gate.name, ...need } });
  }
  return unmet;
}

function merged(context: StepContext, needs: readonly Need[]): Need & { kind: NeedKind } {
  const { step } = context;
  const need: Need = Object.assign({}, ...needs.toReversed(), { missing: needs.flatMap(({ missing }) => missing) });
  const fixing = step.tasks && failedReviews(context).length > 0;
  // Until an implementer has had its turn, whatever a task lacks is that implementer's job.
  const unstarted =
    step.tasks && step.implementer && !need.alone && !need.review && !fixing && !implementersOf(context).some(isDone);
  return { ...need, kind: need.kind ?? (fixing ? 'fix' : step.kind), ...(unstarted && !need.user && { work: true }) };
}

function closing(context: StepContext): RunRecord[] {
  const { step, facts } = context;
  const results = gatesOf(context).flatMap((gate) =>
    isLifted(context, gate) ? [] : (gateRule(context.facts.registry, gate.name)?.onClose?.(context, gate) ?? []),
  );
  const approved = results.find((result) => result.approved)?.approved;
  const how =
    inStep(context, 'waived').length > 0
      ? 'waived'
      : results.some(({ unchecked }) => unchecked)
        ? 'unchecked'
        : step.gates.every((gate) => isLifted(context, gate))
          ? 'skipped'
          : 'held';
  const closed: RunRecord = {
    type: 'closed',
    step: step.key,
    how,
    mark: markOf(facts.snapshot()),
    ...(approved && { approved }),
  };
  return [...results.flatMap(({ records = [] }) => records), closed];
}

/** An edit to an approved document voids the yes. */
const voidedApprovals = (run: Run, facts: Facts): RunRecord[] =>
  [...run.closed.values()].flatMap(({ step, approved }) =>
    approved && digestAt(facts, approved.path) !== approved.digest ? [{ type: 'reopened' as const, step }] : [],
  );

const whyPaused = (run: Run, { registry }: Facts): string | undefined =>
  registry.features.map((feature) => feature.whyPaused?.(run)).find(Boolean);

/** The engine: closes every step whose gates hold, in order, and says what the first of the others needs. */
export function locate(recorded: Run, facts: Facts): Position {
  let run = recorded;
  const pending: RunRecord[] = [];
  const add = (records: readonly RunRecord[]): void => {
    if (records.length > 0) run = withRecords(run, records);
    pending.push(...records);
  };
  const firstOpen = (): Step | undefined => firstOpenStep(run);
  const blocked = (missing: readonly string[], more?: Need): Position => {
    const step = firstOpen() ?? run.steps.at(-1);
    return { run, pending, ...(step && { current: { step, need: { kind: step.kind, missing, ...more }, unmet: [] } }) };
  };
  if (run.phase === 'paused')
    return blocked([`${whyPaused(run, facts) ?? 'The run is paused.'} \`pawl resume\` goes on with it.`]);
  if (!isOpen(run)) return { run, pending };
  const inTheWay = obstacle(run, facts);
  if (inTheWay) return blocked([inTheWay]);
  const change = sourceOf(run, facts).amend?.(run, facts);
  if (change?.faults?.length) return blocked(change.faults);
  add([...(change?.records ?? []), ...voidedApprovals(run, facts)]);

  const [first] = facts.registry.features.flatMap(({ blocker }) => blocker?.(run, facts) ?? []);
  if (first) return blocked(first.missing, first);

  for (let step = firstOpen(); step; step = firstOpen()) {
    const context = { run, step, facts };
    if (step.whenChanged && !facts.changedSince(run.start.base).some(isCode)) {
      add([{ type: 'closed', step: step.key, how: 'unneeded', mark: markOf(facts.snapshot()) }]);
      continue;
    }
    const unmet = unmetGates(context);
    if (unmet.length > 0) {
      const need = merged(
        context,
        unmet.map((each) => each.need),
      );
      return { run, pending, current: { step, need, unmet: unmet.map(({ gate }) => gate) } };
    }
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
