import { MAX_FIX_ROUNDS, roundsUsed } from '../../../core/agents/rounds';
import { isCode } from '../../../core/checks/code-paths';
import { checkApproval, corrections, isBySettings } from '../../../core/checks/project-checks';
import {
  isLeftOut,
  meets,
  type Required,
  redStepOf,
  reds,
  requiredChecks,
  resultFor,
  resultNow,
} from '../../../core/checks/required';
import {
  CHECK_COMMAND,
  type CheckResult,
  inRun,
  isPass,
  isSameTest,
  notedSince,
  resultsOf,
  resultText,
} from '../../../core/checks/results';
import { nobodyThere } from '../../../core/run/facts';
import { entriesOf, lastOf, type Run } from '../../../core/run/fold';
import { type GateRule, inStep, isSkipped, type Need, type StepContext } from '../../../core/run/gate';
import { compact, sum, unique } from '../../../lib/list';
import { fewOf, oneLine } from '../../../lib/text/excerpt';
import { isTestFile } from '../runners/test-files';
import { changedInStep, setCommand } from '../to-run';

export function howToCorrect({ named, reason }: Required): string {
  if (named) return `To correct the command: ${setCommand(named)}, then \`pawl approve\`.`;
  return reason === 'task' ? 'If the check itself is wrong, correct it in the plan.' : '';
}

/** A check that the settings have replaced, or that no longer works and has a successor, waits for the user's yes. */
export function correctionNeed(context: StepContext): Need | undefined {
  const { run, facts } = context;
  const waiting = corrections(run, facts).filter((each) => {
    if (isBySettings(each)) return !nobodyThere(facts);
    const result = each.was && resultNow(context, each.was.key);
    return result && !isPass(result) && (result.outcome !== 'failed' || !each.now);
  });
  if (waiting.length === 0) return undefined;
  const shown = (check: { key: string } | undefined): string => (check ? `\`${oneLine(check.key, 100)}\`` : 'none');
  const what = waiting.map(({ was, now }) => `${(now ?? was)?.name} from ${shown(was)} to ${shown(now)}`).join(' and ');
  return {
    kind: 'approval',
    code: 'check-corrected',
    user: true,
    alone: true,
    approves: checkApproval(context),
    missing: [
      `The user must approve changing the check ${what}. Run \`pawl approve\`, which asks them. It is no waiver. If they say no, put the check back.`,
    ],
  };
}

type Result = CheckResult & { readonly seq: number };

const RUN = `\`${CHECK_COMMAND}\``;

/** A command of the agent's own that names no failed test may be meant to fail. A note says so, and leaves a caveat. */
export const isExplained = (run: Run, result: Result): boolean =>
  result.kind !== 'search' && result.name === result.command && !result.tests?.failed && notedSince(run, result);

function holds({ run }: StepContext, check: Required, result: Result): boolean {
  if (result.rewrote) return false;
  if (isLeftOut(check, result)) return true;
  if (result.outcome === 'no-tests' && check.expect === 'pass')
    return check.reason === 'red' || notedSince(run, result);
  // A reproduction fails without the change by design.
  if (check.reason === 'red' && result.keys[0] === check.key && !result.tests) return result.exit === 0;
  return meets(check.expect, result) || (check.reason === 'failed' && isExplained(run, result));
}

function toMend(context: StepContext, failed: string, ways: string): Need {
  const { step } = context;
  const [code, command] = ['check-failed', CHECK_COMMAND];
  if (!step.implementer) return { code, command, missing: [`${failed} Fix the cause, then ${RUN}. ${ways}`.trim()] };
  if (roundsUsed(context) < MAX_FIX_ROUNDS) {
    const missing = [`${failed} ${ways}`.trim()];
    return { code, missing, work: true, alone: true, ...(step.kind === 'check' && { kind: 'fix' }) };
  }
  const ask = `Ask the user how to go on: mend it and run ${RUN}, \`/pawl:waive REASON\`, or \`pawl abandon\`.`;
  const missing = [`${failed} All ${MAX_FIX_ROUNDS} fix rounds are used. ${ask}`];
  return { code, missing, kind: 'ruling', user: true, alone: true };
}

function failing(context: StepContext, check: Required, result: Result): Need {
  const then = (text: string): Need => ({
    code: result.outcome,
    command: CHECK_COMMAND,
    missing: [`${resultText(result)} ${text} ${howToCorrect(check)}`.trim()],
  });
  if (check.expect !== 'pass') {
    const wanted = check.expect === 'nothing' ? 'come up empty' : 'fail';
    const failed = `\`${oneLine(check.command, 400)}\` did not ${wanted} (exit ${result.exit}).`;
    return toMend(context, failed, howToCorrect(check));
  }
  if (result.outcome === 'no-tests')
    return then(
      `That is no pass. Make a test run, then ${RUN}. If there is none to run, \`pawl done "WHY"\` goes on unverified.`,
    );
  if (result.outcome === 'not-installed') return then('No test has failed.');
  if (result.outcome === 'unfinished')
    return then(`That is no pass. The time limit is the setting checkMinutes. Run ${RUN} again.`);
  const stillRed = `\`${oneLine(result.command, 200)}\` showed the defect, and still fails.`;
  const ways = [
    !result.byPawl && `${RUN} also tells whether it failed before your change.`,
    check.reason === 'failed' && !result.tests?.failed && 'If it is meant to fail, say why: `pawl done "WHY"`.',
    check.reason === 'task' && howToCorrect(check),
  ];
  return toMend(context, result.outcome === 'failed-before' ? stillRed : resultText(result), compact(ways).join(' '));
}

/** After a skipped red, tests that passed all along say nothing of a playbook's step. */
function passesWithoutWork({ run, step, facts }: StepContext): boolean {
  const redSkipped = entriesOf(run, 'skipped').some(({ gates }) => gates.includes('red'));
  const explained = notedSince(run, lastOf(run, 'skipped') ?? { seq: 0 });
  return step.kind === 'step' && redSkipped && !explained && facts.changedSince(run.start.base).length === 0;
}

/** The defect is a test that already failed. With no new test, its failing still is no old failure to live with. */
function redStands(context: StepContext, results: readonly Result[]): Need | undefined {
  const { run, step } = context;
  const old = results.filter(({ outcome, kind }) => outcome === 'failed-before' && kind !== 'quick');
  const redStep = redStepOf(context);
  const seen = old.length > 0 && redStep && !isSkipped({ ...context, step: redStep }, 'red') ? reds(context) : [];
  const failing = (result: CheckResult): number => result.tests?.failed ?? 1;
  const left = sum(old.map(failing));
  const names = old.flatMap((result) => result.failures ?? result.command);
  const mended = (red: CheckResult): boolean =>
    failing(red) > left || Boolean(red.failures?.some((name) => !names.some((each) => isSameTest(each, name))));
  if (seen.length === 0 || seen.some(mended) || old.every((result) => notedSince(run, result))) return undefined;
  const changed = changedInStep(context);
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
      const lacks = 'This project has no test command, so the run can only end unverified.';
      return { code: 'no-checks', missing: [`${lacks} ${ways}`] };
    }
    if (passesWithoutWork(context))
      return { missing: ['Nothing has changed yet. Make the change, or say why none is needed: `pawl done "NOTE"`.'] };
    const judged = checks.map((check) => ({ check, result: resultFor(context, check) }));
    const unmet = judged.filter(({ check, result }) => !result || !holds(context, check, result));
    const bad = unmet.find(({ result }) => result && !result.rewrote);
    if (bad?.result) return failing(context, bad.check, bad.result);
    if (unmet.length === 0) return redStands(context, compact(judged.map(({ result }) => result)));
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
    const reused = unique(results).filter((result) => !resultsOf(run).some((own) => own === result));
    const records = reused.map((result) => inRun(result, step.key));
    return { records, unchecked: evidence.every((outcome) => outcome === 'no-tests') };
  },
};
