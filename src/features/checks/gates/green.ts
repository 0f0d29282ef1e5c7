import { MAX_FIX_ROUNDS, roundsUsed } from '../../../core/agents/rounds';
import { isCode } from '../../../core/checks/code-paths';
import { meets, type Required, reds, requiredChecks, resultFor } from '../../../core/checks/required';
import { CHECK_COMMAND, type CheckResult, isSameTest, resultsOf, resultText } from '../../../core/checks/results';
import type { RunRecord } from '../../../core/ledger/schema';
import { entriesOf, type Run } from '../../../core/run/fold';
import { type GateRule, inStep, isSkipped, type Need, type StepContext, stepBase } from '../../../core/run/gate';
import { hasGate } from '../../../core/run/steps';
import { fewOf, oneLine } from '../../../lib/text/excerpt';
import { isTestFile } from '../runners/test-files';
import { correctionNeed } from './correction';

type Result = CheckResult & { readonly seq: number };

const RUN = `\`${CHECK_COMMAND}\``;

const notedSince = (run: Run, { seq }: Result): boolean => entriesOf(run, 'noted').some((note) => note.seq > seq);

/** A command of the agent's own that names no failed test may be meant to fail. A note says so, and leaves a caveat. */
export const isExplained = (run: Run, result: Result): boolean =>
  result.kind !== 'search' && result.name === result.command && !result.tests?.failed && notedSince(run, result);

export function howToCorrect({ named, reason }: Pick<Required, 'named' | 'reason'>): string {
  if (!named) return reason === 'task' ? 'If the check itself is wrong, correct it in the plan.' : '';
  const setting = named.name === 'test' ? 'testCommand' : `checks.${named.name}`;
  return `To correct the command: \`pawl config set ${setting} "CMD"\`, then \`pawl approve\`.`;
}

function holds({ run }: StepContext, check: Required, result: Result): boolean {
  if (result.rewrote) return false;
  // A linter that is not on this machine says nothing of the code.
  if (check.named?.kind === 'quick' && result.outcome === 'not-installed') return true;
  if (result.outcome === 'no-tests' && check.expect === 'pass')
    return check.reason === 'red' || notedSince(run, result);
  // A reproduction fails without the change by design.
  if (check.reason === 'red' && result.keys[0] === check.key && !result.tests) return result.exit === 0;
  return meets(check.expect, result) || (check.reason === 'failed' && isExplained(run, result));
}

function toMend(context: StepContext, failed: string, ways: string): Need {
  const { step } = context;
  if (!step.implementer)
    return {
      code: 'check-failed',
      missing: [`${failed} Fix the cause, then ${RUN}. ${ways}`.trim()],
      command: CHECK_COMMAND,
    };
  if (roundsUsed(context) < MAX_FIX_ROUNDS) {
    const missing = [`${failed} ${ways}`.trim()];
    return { code: 'check-failed', missing, work: true, alone: true, ...(step.kind === 'check' && { kind: 'fix' }) };
  }
  const ask = `Ask the user how to go on: mend it and run ${RUN}, \`/pawl:waive REASON\`, or \`pawl abandon\`.`;
  const missing = [`${failed} All ${MAX_FIX_ROUNDS} fix rounds are used. ${ask}`];
  return { code: 'check-failed', missing, kind: 'ruling', user: true, alone: true };
}

function failing(context: StepContext, check: Required, result: Result): Need {
  const then = (text: string): Need => ({
    code: result.outcome,
    command: CHECK_COMMAND,
    missing: [`${resultText(result)} ${text} ${howToCorrect(check)}`.trim()],
  });
  if (check.expect !== 'pass') {
    const wanted = check.expect === 'nothing' ? 'come up empty' : 'fail';
    return toMend(
      context,
      `\`${oneLine(check.command, 400)}\` did not ${wanted} (exit ${result.exit}).`,
      howToCorrect(check),
    );
  }
  if (result.outcome === 'no-tests')
    return then(
      `That is no pass. Make a test run, then ${RUN}. If there is none to run, \`pawl done "WHY"\` goes on unverified.`,
    );
  if (result.outcome === 'not-installed') return then('No test has failed.');
  if (result.outcome === 'unfinished')
    return then(`That is no pass. The time limit is the setting checkMinutes. Run ${RUN} again.`);
  const stillRed =
    result.outcome === 'failed-before'
      ? `\`${oneLine(result.command, 200)}\` showed the defect, and still fails.`
      : undefined;
  const ways = [
    !result.byPawl && `${RUN} also tells whether it failed before your change.`,
    check.reason === 'failed' && !result.tests?.failed && 'If it is meant to fail, say why: `pawl done "WHY"`.',
    check.reason === 'task' && howToCorrect(check),
  ];
  return toMend(context, stillRed ?? resultText(result), ways.filter(Boolean).join(' '));
}

/** After a skipped red, tests that passed all along say nothing of a playbook's step. */
function passesWithoutWork({ run, step, facts }: StepContext): boolean {
  const redSkipped = entriesOf(run, 'skipped').some(({ gates }) => gates.includes('red'));
  const explained = entriesOf(run, 'noted').some(({ seq }) => seq > (entriesOf(run, 'skipped').at(-1)?.seq ?? 0));
  return step.kind === 'step' && redSkipped && !explained && facts.changedSince(run.start.base).length === 0;
}

/** The defect is a test that already failed. With no new test, its failing still is no old failure to live with. */
function redStands(context: StepContext, results: readonly (Result | undefined)[]): Need | undefined {
  const { run, step, facts } = context;
  const old = results.flatMap((result) =>
    result?.outcome === 'failed-before' && result.kind !== 'quick' ? [result] : [],
  );
  const redStep = (run.start.source.kind === 'playbook' ? run.steps : [step]).find((each) => hasGate(each, 'red'));
  const seen = old.length > 0 && redStep && !isSkipped({ ...context, step: redStep }, 'red') ? reds(context) : [];
  const failing = (result: CheckResult): number => result.tests?.failed ?? 1;
  const left = old.reduce((sum, result) => sum + failing(result), 0);
  const names = old.flatMap((result) => result.failures ?? result.command);
  const mended = (red: CheckResult): boolean =>
    failing(red) > left || Boolean(red.failures?.some((name) => !names.some((each) => isSameTest(each, name))));
  if (seen.length === 0 || seen.some(mended) || old.every((result) => notedSince(run, result))) return undefined;
  const changed = facts.changedSince(step.tasks ? stepBase(context) : run.start.base);
  // A task of documents alone set out to mend no test.
  if (changed.some(isTestFile) || (step.tasks && changed.length > 0 && !changed.some(isCode))) return undefined;
  const ways = 'If that is another fault, write a test for this one, or say why none can show it: `pawl done "WHY"`.';
  return toMend(context, `What was seen to fail still does: ${fewOf(names)}.`, ways);
}

const isEvidence = ({ named, reason }: Required): boolean => named?.kind !== 'quick' && reason !== 'failed';

export const green: GateRule = {
  name: 'green',
  holds:
    "The project's checks ran on the current tree, tests did run, and nothing fails that passed before. " +
    'The command that was red passes too. Before the last such step, the tests that the work touched are enough.',
  need(context) {
    const correction = correctionNeed(context);
    if (correction) return correction;
    const checks = requiredChecks(context);
    if (!checks.some(isEvidence) && context.step.kind === 'step' && inStep(context, 'noted').length === 0) {
      const ways = 'Name one with `pawl config set testCommand "CMD"`, or go on with `pawl done "NOTE"`.';
      return {
        code: 'no-checks',
        missing: [`This project has no test command, so the run can only end unverified. ${ways}`],
      };
    }
    if (passesWithoutWork(context)) {
      return { missing: ['Nothing has changed yet. Make the change, or say why none is needed: `pawl done "NOTE"`.'] };
    }
    const judged = checks.map((check) => ({ check, result: resultFor(context, check) }));
    const unmet = judged.filter(({ check, result }) => !result || !holds(context, check, result));
    const bad = unmet.find(({ result }) => result && !result.rewrote);
    if (bad?.result) return failing(context, bad.check, bad.result);
    if (unmet.length === 0)
      return redStands(
        context,
        judged.map(({ result }) => result),
      );
    const why = unmet.some(({ result }) => result)
      ? 'Files changed while the check ran.'
      : unmet.some(({ check }) => isEvidence(check))
        ? 'No passing check on this code.'
        : 'A quick check has not run on this code.';
    const commands = fewOf(unmet.map(({ check }) => check.command));
    return { code: 'not-checked', command: CHECK_COMMAND, missing: [`${why} Run ${RUN} (${commands}).`] };
  },
  onClose(context) {
    const { run, step } = context;
    const checks = requiredChecks(context);
    const results = checks.flatMap((check) => resultFor(context, check) ?? []);
    const evidence = checks.filter(isEvidence).map((check) => resultFor(context, check)?.outcome);
    const reused = [...new Set(results)].filter((result) => !resultsOf(run).some((own) => own === result));
    return {
      unchecked: evidence.every((outcome) => outcome === 'no-tests'),
      records: reused.map((result) => inRun(result, step.key)),
    };
  },
};

/** A result from outside the run, as a record of the run. */
export function inRun(result: CheckResult, step: string): RunRecord {
  const { root, mark, seq, at, v, ...kept } = result as CheckResult & Record<string, unknown>;
  return { ...kept, type: 'check', step };
}
