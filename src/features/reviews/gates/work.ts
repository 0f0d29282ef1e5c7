import { concernsOpen, implementersOf, inFlight, isDone } from '../../../core/agents/rounds';
import { answeredSince, type GateRule, inStep, type Need, type StepContext, stepBase } from '../../../core/run/gate';
import { asData } from '../../../lib/text/excerpt';

const REPORT_CHARS = 800;

/** An edit to a task makes it a new step, while the old one's implementer is still at work in the same checkout. */
function overtaken(context: StepContext): Need | undefined {
  const { steps, dispatches } = context.run;
  const last = dispatches.findLast(({ review, subject }) => !review && !subject);
  if (!last || !inFlight(context, last) || steps.some(({ key }) => key === last.step)) return undefined;
  const missing = [
    `The task was edited under its implementer, ${last.agent}. Stop it or wait for it, and only then dispatch.`,
  ];
  return { missing, work: true, running: true, alone: true };
}

function fromImplementer(context: StepContext): Need | undefined {
  const latest = implementersOf(context).findLast(({ agent }) => agent);
  if (!latest || latest.report?.unseen) return undefined;
  const { report } = latest;
  const kind = latest.kind === 'fix' ? 'fix' : context.step.kind;
  const need = (line: string): Need => ({ missing: [line], kind, alone: true });
  if (inFlight(context, latest))
    return {
      ...need('The implementer is running: wait for it. If it died, dispatch again.'),
      work: true,
      running: true,
    };
  if (answeredSince(context, report?.seq ?? latest.seq)) return undefined;
  if (!report?.status) {
    const ways = 'Dispatch again, or `pawl done "NOTE"` if the diff shows that its work is finished.';
    return { ...need(`The implementer stopped without a status. ${ways}`), work: true };
  }
  const said = asData(report.text, REPORT_CHARS);
  if (concernsOpen(context, latest))
    return need(`The implementer has concerns. Say how each is dealt with: \`pawl done "NOTE"\`.\n${said}`);
  if (isDone(latest)) return undefined;
  const ways =
    'Something must change before another dispatch: give the context with `pawl done "ANSWER"`, rule with `pawl decide`, ' +
    'or split the task in the plan. If the plan is wrong, ask the user.';
  return need(`The implementer reported ${report.status}. ${ways}\n${said}`);
}

/** Whether a task that has changed nothing may have been built by other work. */
function mayBeBuilt(context: StepContext): boolean {
  const { run, step, facts } = context;
  if (implementersOf(context).some(isDone)) return true;
  const changed = facts.changedSince(run.start.base);
  const files = step.files ?? [];
  if (changed.length > 0 && files.every((path) => changed.includes(path))) return true;
  // With no implementer to find that it was built before the run, the sign is that its files are there.
  return !step.implementer && files.length > 0 && files.every((path) => facts.exists(path));
}

/** The controller's note that other work has built this task. The final reviewer is asked to confirm it. */
export function builtElsewhere(context: StepContext): string | undefined {
  const { step, facts } = context;
  const since = implementersOf(context).at(-1)?.seq ?? 0;
  const note = step.tasks && !step.checksOnly ? inStep(context, 'noted').findLast(({ seq }) => seq > since) : undefined;
  return note && facts.changedSince(stepBase(context)).length === 0 && mayBeBuilt(context) ? note.text : undefined;
}

/** An implementer's status is dealt with, and a task has changed something. */
export const work: GateRule = {
  name: 'work',
  need(context) {
    const { step, facts } = context;
    const need = overtaken(context) ?? fromImplementer(context);
    if (need || !step.tasks || facts.changedSince(stepBase(context)).length > 0) return need;
    const carriedOut = step.implementer
      ? implementersOf(context).some((each) => isDone(each) || each.report?.unseen)
      : answeredSince(context, 0);
    if (((step.checksOnly || step.revised) && carriedOut) || builtElsewhere(context)) return undefined;
    const missing = implementersOf(context).some(isDone)
      ? 'The implementer reported done, but nothing changed. Dispatch again.'
      : step.implementer
        ? `The task ${step.revised ? 'was edited after it was built' : 'is not implemented'}. Dispatch the implementer.`
        : step.checksOnly || step.revised
          ? 'Carry out its steps, then `pawl done "WHAT YOU SAW"`.'
          : 'Implement the task, test first, and commit. Then `pawl check`.';
    const orBuilt =
      !step.checksOnly && mayBeBuilt(context) ? ' If other work has built it already: `pawl done "WHERE IT IS"`.' : '';
    return { missing: [missing + orBuilt], work: true, alone: true, waives: 'step' };
  },
  onClose(context) {
    const note = builtElsewhere(context);
    return { records: note ? [{ type: 'already-built', step: context.step.key, note }] : [] };
  },
};
