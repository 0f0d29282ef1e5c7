import { projectChecks } from '../../core/checks/project-checks';
import { CHECK_COMMAND } from '../../core/checks/results';
import type { RunRecord } from '../../core/ledger/schema';
import { entriesOf, isTaskPlan } from '../../core/run/fold';
import type { GateRule, StepContext } from '../../core/run/gate';
import { hasGate } from '../../core/run/steps';
import { fewOf } from '../../lib/text/excerpt';
import type { Verdict } from './records';
import { baseOf, excuseOf, recordedVerdict, verdictOf } from './subject';

export interface TestCommand {
  readonly command: string;
  readonly dir: string;
  readonly ofTask?: boolean;
}

/** The project's test checks, then a task's own. */
export const testCommands = ({ run, step, facts }: StepContext): TestCommand[] => [
  ...projectChecks(run, facts).filter(({ kind }) => kind === 'test'),
  ...(step.checks ?? []).flatMap(({ command, expect }) =>
    expect === 'pass' ? { command, dir: '.', ofTask: true } : [],
  ),
];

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
    if (!verdict)
      return {
        code: 'not-examined',
        command: CHECK_COMMAND,
        missing: [
          `The checks pass. Run \`${CHECK_COMMAND}\`, which tries the changed tests in a clean copy of the code.`,
        ],
      };
    const found = recordedVerdict(context)?.seq ?? 0;
    if (verdict.outcome === 'not-held' && !entriesOf(run, 'noted').some(({ seq }) => seq > found))
      return {
        code: 'not-held',
        work: true,
        missing: [
          `${verdict.why} Then \`${CHECK_COMMAND}\`. If every checkout makes those files itself, say how: \`pawl done "HOW"\`.`,
        ],
      };
    const left = hasGate(step, 'committed') ? [] : facts.probe.leftOut(run.start.base);
    if (!left[0]) return undefined;
    return {
      code: 'left-out',
      work: true,
      missing: [
        `The commits need ${fewOf(left)}, which git does not track. \`git add\` and commit what belongs to the change.`,
      ],
    };
  },
  onClose(context) {
    const verdict = canJudge(context) && !recordedVerdict(context) ? verdictOf(context) : undefined;
    const isNews =
      verdict &&
      (verdict.outcome !== 'unneeded' || verdict.why || verdict.bent[0] || entriesOf(context.run, 'proof')[0]);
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
    const ways = `Write a test that fails without the change, then \`${CHECK_COMMAND}\`. If none can, \`pawl skip "REASON"\`, and the user is told.`;
    return { code: 'not-proven', work: true, missing: [`No test guards the change. ${verdict.why} ${ways}`] };
  },
};

/** Where Pawl could not find out, the caveat says so, and asking the agent for a red would add nothing. */
export function standsForRed(context: StepContext): boolean {
  const { outcome, step } = recordedVerdict(context) ?? {};
  // That an earlier step needed no proof says nothing of this one.
  return outcome === 'proven' || outcome === 'unknown' || (outcome === 'unneeded' && step === context.step.key);
}
