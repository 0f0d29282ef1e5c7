import { isCode } from '../../core/checks/code-paths';
import { requiredChecks } from '../../core/checks/required';
import { CHECK_COMMAND, type CheckResult, isPass } from '../../core/checks/results';
import type { RunEntry, RunRecord } from '../../core/ledger/schema';
import { entriesOf, lastOf } from '../../core/run/fold';
import { type GateRule, inStep, type Need, type StepContext } from '../../core/run/gate';
import { count, fewOf, oneLine } from '../../lib/text/excerpt';
import { provesNothing } from '../checks/find/ecosystem';
import { green } from '../checks/gates/green';
import { absentFiles } from './faults';
import { phaseOf, planOf } from './phase-steps';
import { isPhaseKey, openBoxes, type Phase } from './task-plan';

/**
 * The record after which a check counts for this phase. Closings that are not in the ledger yet do not count, so that
 * one check closes all the phases that were finished before it.
 */
function beganAt({ run, step }: StepContext): RunEntry<'closed'> | undefined {
  const closings = entriesOf(run, 'closed').filter(({ at, step }) => at !== '' && isPhaseKey(step));
  const own = closings.findIndex((closed) => closed.step === step.key && closed.how !== 'inherited');
  return (own < 0 ? closings : closings.slice(0, own)).at(-1);
}

/** The latest result of each check that has run in this phase. */
export function phaseChecks(context: StepContext): RunEntry<'check'>[] {
  const since = beganAt(context)?.seq ?? 0;
  const all = entriesOf(context.run, 'check').filter(({ seq, keys }) => seq > since && !provesNothing(keys[0] ?? ''));
  return [...new Map(all.map((check) => [check.keys[0], check])).values()].sort((a, b) => a.seq - b.seq);
}

/** An old failure is a caveat of the run, and no fault of the phase. */
export const fails = (check: CheckResult): boolean => check.exit !== 0 && !isPass(check);

const passedNow = (context: StepContext): boolean =>
  phaseChecks(context).some((check) => !fails(check) && check.tree === context.facts.snapshot().tree);

const notedAfter = (context: StepContext, seq: number): boolean =>
  inStep(context, 'noted').some((note) => note.seq > seq);

const notedSinceLastTick = (context: StepContext): boolean =>
  notedAfter(context, lastOf(context.run, 'plan-seen')?.seq ?? 0);

function checkNeed(context: StepContext): Need | undefined {
  const { run, facts } = context;
  const [test] = requiredChecks(context);
  const needsGreen = test && facts.changedSince(run.start.base).some(isCode);
  const failing = needsGreen && green.need(context, { name: 'green', args: [] });
  if (failing) return failing;
  if (passedNow(context)) return undefined;
  const [lead, other] = ['No passing check for this phase. Run', '`pawl verify -- CMD`'];
  const either = `${lead} \`${CHECK_COMMAND}\`, or ${other} for a check that suits it.`;
  if (test) return { command: CHECK_COMMAND, missing: [either] };
  const unchecked = phaseChecks(context).length === 0;
  if (unchecked && notedSinceLastTick(context)) return undefined;
  const none = unchecked ? ' If nothing can check it, `pawl done "WHY"` closes it as unverified.' : '';
  return { missing: [`${lead} ${other}.${none}`] };
}

/** What went wrong in the phase, still stands, and has not been written down. */
function unnotedProblems(context: StepContext, phase: Phase): string[] {
  const { run, facts } = context;
  const { name } = run.start.source;
  const failed = phaseChecks(context).filter(
    (check) => fails(check) && check.tree === facts.snapshot().tree && !notedAfter(context, check.seq),
  );
  const absent = notedSinceLastTick(context) ? [] : absentFiles(phase, name, facts, facts.changedSince(run.start.base));
  return [
    ...failed.map(({ command }) => `\`${oneLine(command, 80)}\` fails`),
    ...absent.map((path) => `${path} is ticked but does not exist`),
  ];
}

function phaseNeed(context: StepContext): Need | undefined {
  const { run, step, facts } = context;
  const file = oneLine(run.start.source.name);
  const phase = phaseOf(step, planOf(run, facts));
  if (!phase)
    return { kind: 'missing', missing: [`${file} is gone, or has no phases. Restore it, or \`pawl abandon\`.`] };
  if (phase.status === 'blocked') {
    const ways = 'Tell the user what it waits for. When that is settled, change its status, then `pawl next`.';
    return { kind: 'blocked', user: true, missing: [`${file} marks this phase blocked. ${ways}`] };
  }
  const claimed = phase.status === 'complete' || phase.status === 'unverified';
  const open = openBoxes(phase).length;
  if (open > 0) {
    const boxes = `${count(open, 'box is', 'boxes are')} open in ${file}`;
    if (!claimed)
      return { missing: [`${boxes}. Tick each as you finish it. \`${CHECK_COMMAND}\` then closes the phase.`] };
    return { kind: 'unverified', missing: [`Not complete: ${boxes}. Do that work and tick it, then \`pawl next\`.`] };
  }
  if (phase.boxes.length === 0 && !claimed && inStep(context, 'noted').length === 0)
    return { missing: ['When the work is done and checked: `pawl done "NOTE"`.'] };
  const unchecked = checkNeed(context);
  if (unchecked) return { ...unchecked, kind: 'unverified' };
  const problems = unnotedProblems(context, phase);
  const missing = [`Open problems: ${fewOf(problems)}. Fix them, or note them: \`pawl done "WHAT IS OPEN"\`.`];
  return problems.length > 0 ? { kind: 'unverified', missing } : undefined;
}

/** A task plan's phase: its boxes are ticked, a check is on record, and open problems are noted. */
export const phaseGate: GateRule = {
  name: 'phase',
  need: phaseNeed,
  onClose: (context) => ({ unchecked: !passedNow(context), records: unloggedChanges(context) }),
};

/** The record of the files that changed in this phase and are not in its log yet. */
export function unloggedChanges(context: StepContext): RunRecord[] {
  const logged = new Set(inStep(context, 'files-changed').flatMap(({ paths }) => paths));
  const base =
    entriesOf(context.run, 'closed').findLast(({ step }) => isPhaseKey(step))?.mark ?? context.run.start.base;
  const paths = context.facts.changedSince(base).filter((path) => !logged.has(path));
  return paths.length > 0 ? [{ type: 'files-changed', step: context.step.key, paths }] : [];
}
