import { CHECK_COMMAND, notedSince } from '../../core/checks/results';
import type { RunRecord } from '../../core/ledger/schema';
import { hasGate, isTaskPlan, lastOf } from '../../core/run/fold';
import type { GateRule, Need, StepContext } from '../../core/run/gate';
import { fewOf } from '../../lib/text/excerpt';
import type { Verdict } from './records';
import { baseOf, excuseOf, recordedVerdict, testCommands, verdictOf } from './subject';

const RUN = `\`${CHECK_COMMAND}\``;

const toDo = (code: string, text: string): Need => ({ code, work: true, missing: [text] });

export function proofRecord(context: StepContext, { outcome, why, guards, bent }: Verdict): RunRecord {
  const { head, tree } = context.facts.snapshot();
  return { type: 'proof', step: context.step.key, base: baseOf(context).tree, head, tree, outcome, why, guards, bent };
}

/** With no test to run, the run ends unverified, which says more than a missing proof. */
const canJudge = (context: StepContext): boolean => !!recordedVerdict(context) || testCommands(context).length > 0;

export const examined: GateRule = {
  name: 'examined',
  follows: 'green',
  last: true,
  need(context) {
    if (!canJudge(context)) return undefined;
    const { run, step, facts } = context;
    const verdict = verdictOf(context);
    const tries = `The checks pass. Run ${RUN}, which tries the changed tests in a clean copy of the code.`;
    if (!verdict) return { code: 'not-examined', command: CHECK_COMMAND, missing: [tries] };
    const isAnswered = notedSince(run, recordedVerdict(context) ?? { seq: 0 });
    const ways = `Then ${RUN}. If every checkout makes those files itself, say how: \`pawl done "HOW"\`.`;
    if (verdict.outcome === 'not-held' && !isAnswered) return toDo('not-held', `${verdict.why} ${ways}`);
    const left = hasGate(step, 'committed') ? [] : facts.probe.leftOut(run.start.base);
    const add = 'which git does not track. `git add` and commit what belongs to the change.';
    return left[0] ? toDo('left-out', `The commits need ${fewOf(left)}, ${add}`) : undefined;
  },
  onClose(context) {
    const verdict = canJudge(context) && !recordedVerdict(context) ? verdictOf(context) : undefined;
    const isNews =
      verdict && (verdict.outcome !== 'unneeded' || verdict.why || verdict.bent[0] || lastOf(context.run, 'proof'));
    return { records: isNews ? [proofRecord(context, verdict)] : [] };
  },
};

export const proof: GateRule = {
  name: 'proof',
  follows: 'green',
  last: true,
  skippable: true,
  need(context) {
    const verdict = canJudge(context) ? verdictOf(context) : undefined;
    if (verdict?.outcome !== 'unguarded' || excuseOf(context) || isTaskPlan(context.run)) return undefined;
    const ways = `Write a test that fails without the change, then ${RUN}. If none can, \`pawl skip "REASON"\`, and the user is told.`;
    return toDo('not-proven', `No test guards the change. ${verdict.why} ${ways}`);
  },
};

/** Where Pawl could not find out, the caveat says so, and asking the agent for a red would add nothing. */
export function standsForRed(context: StepContext): boolean {
  const { outcome, step } = recordedVerdict(context) ?? {};
  // That an earlier step needed no proof says nothing of this one.
  return outcome === 'proven' || outcome === 'unknown' || (outcome === 'unneeded' && step === context.step.key);
}
