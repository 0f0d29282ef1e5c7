import { checkRecords, type Finding, type Finished } from '../../../core/checks/check-record';
import { asRequired, isLeftOut, meets, type Required } from '../../../core/checks/required';
import {
  type CheckResult,
  currentResult,
  inRun,
  isPass,
  isSameTest,
  outcomeText,
  resultsIn,
  runIn,
  touchedKey,
} from '../../../core/checks/results';
import type { Mark, Repo } from '../../../core/run/code';
import type { Facts } from '../../../core/run/facts';
import { firstOpenStep } from '../../../core/run/fold';
import { compact, unique } from '../../../lib/list';
import { asData, fewOf, oneLine, withoutRuntimeFrames } from '../../../lib/text/excerpt';
import type { Workspace } from '../../../system/workspace/workspace';
import { type Known, knownChecks, standsFor } from '../known-checks';
import { runsTests } from '../lines/covers';
import { type Job, jobsOf } from '../lines/jobs';
import { failedIn, type TestResult } from '../runners/runner';
import { keepResults } from './kept';
import { compare, goOn, type Ran, runOne } from './run-one';

export interface Checked {
  readonly check: Required;
  readonly result: CheckResult;
  /** Nothing new fails, or it is a quick check whose program this machine lacks. */
  readonly ok: boolean;
  /** Absent where an earlier result of the same code was reused. */
  readonly ran?: Ran;
  /** It failed for the first time on this code, and only in test files that the change left alone. */
  readonly mayBeFlaky?: boolean;
}

interface Checking {
  readonly repo: Repo;
  /** The code without the change. With none, every failure counts as new. */
  readonly base?: Mark | undefined;
  /** The test files that are enough for a check, where it need not run whole. */
  readonly touched?: (check: Required) => readonly string[];
  /** Run even what has passed on this code already. */
  readonly again?: boolean;
  /** Stop at the first failure, since the code will change anyway. */
  readonly stopEarly?: boolean;
}

const SHOWN_FAILURES = 5;
const OUTPUT_CHARS = 2400;
export const REUSED = ' Already run on this code.';

const newlyFailed = ({ run, finding }: Ran): TestResult[] =>
  failedIn(run).filter(({ id }) => !finding.old?.includes(id));

/** Ties findings to the code as a command has left it, and writes them wherever they will be looked for. */
export function recordFindings(workspace: Workspace, finished: Finished): CheckResult[] {
  workspace.refresh();
  const { results, run, session } = checkRecords(workspace.facts(), finished);
  keepResults(finished.repo, session);
  workspace.recordInSession(session);
  workspace.record(run);
  workspace.refresh();
  return results;
}

function reusable(workspace: Workspace, check: Required, { repo, base }: Checking): CheckResult | undefined {
  const facts = workspace.facts();
  const run = runIn(repo, facts);
  const result = currentResult({ facts, repo, run, base }, check);
  if (!result || result.rewrote || result.narrowedBy || !meets(check.expect, result)) return undefined;
  // Pawl can count the tests that the agent's command did not show.
  if (!result.byPawl && !result.tests && jobsOf(check.command, repo.root, facts).some(runsTests)) return undefined;
  if (run && !('step' in result)) workspace.record([inRun(result, firstOpenStep(run)?.key ?? '')]);
  return result;
}

/** A reproduction, a task's own command and a goal fail without the change by design. */
function mayBeOld({ reason, expect }: Required, { outcome, kind, tests }: Finding): boolean {
  if (outcome !== 'failed' || expect !== 'pass' || reason === 'goal') return false;
  return reason === 'project' || reason === 'failed' || !!tests?.failed || kind === 'quick';
}

/** The keys of the other checks that a run of this one stands for. */
function widerKeys({ finding: { outcome, tests }, run }: Ran, jobs: readonly Job[], known: Known[], facts: Facts) {
  // An old failure ends a chain early, so only a pass speaks for every command in it.
  const onlyTests = outcome === 'failed-before' && tests !== undefined;
  const covered = standsFor(onlyTests ? jobs.filter(runsTests) : jobs, onlyTests || outcome === 'passed', known, facts);
  return covered.filter(({ named }) => !run.narrowed || named?.kind === 'quick').map(({ key }) => key);
}

async function runCheck(workspace: Workspace, check: Required, { repo, base, touched }: Checking) {
  const facts = workspace.facts();
  const [before, known] = [facts.snapshot(repo), knownChecks(repo, facts.cwd, facts, true)];
  const first = await runOne(repo, check, facts, check.touchedOnly ? touched?.(check) : []);
  let [ran, mayBeFlaky] = [first, false];
  if (base && mayBeOld(check, first.finding)) {
    ran = await compare(first, repo, check, base, facts);
    if (!first.run.narrowed) ran = await goOn(ran, repo, base, facts);
    const [changed, fresh] = [facts.changedSince(base, repo), newlyFailed(ran)];
    const isFirst = !resultsIn(facts, repo).some(({ tree, outcome }) => tree === before.tree && outcome === 'failed');
    mayBeFlaky =
      isFirst && fresh.length > 0 && fresh.every(({ file, loadError }) => !loadError && !changed.includes(file));
  }
  const wider = [...widerKeys(ran, first.jobs, known, facts), ...(ran.run.narrowed ? [] : [touchedKey(check.key)])];
  const oldAt = ran.finding.outcome === 'failed-before' ? base?.tree : undefined;
  const findings = [{ ...ran.finding, oldAt, keys: unique([...ran.finding.keys, ...wider]) }];
  const [result] = recordFindings(workspace, { repo, findings, before });
  return { check, ran, mayBeFlaky, result: result as CheckResult };
}

/** Only tests failed that have failed and then passed before, so a second run costs less than asking for a fix. */
function isKnownFlake({ ran, mayBeFlaky }: Omit<Checked, 'ok'>, earlier: readonly CheckResult[]): boolean {
  const flaky = earlier.flatMap((result) => result.flaky ?? []);
  return !!ran && !!mayBeFlaky && newlyFailed(ran).every(({ id }) => flaky.some((name) => isSameTest(name, id)));
}

/** Runs each check that has not passed on this code yet, and records its result. */
export async function runChecks(
  workspace: Workspace,
  checks: readonly Required[],
  checking: Checking,
): Promise<Checked[]> {
  const all: Checked[] = [];
  for (const check of checks) {
    const covered = all.some(({ result }) => result.keys.includes(check.key));
    const reused = checking.again && !covered ? undefined : reusable(workspace, check, checking);
    let done: Omit<Checked, 'ok'> = reused ? { check, result: reused } : await runCheck(workspace, check, checking);
    // A formatter or a snapshot writer leaves other code than it found.
    const rewrote = done.result.rewrote && isPass(done.result);
    if (rewrote || isKnownFlake(done, resultsIn(workspace.facts(), checking.repo)))
      done = await runCheck(workspace, check, checking);
    const ok = isLeftOut(check, done.result) || meets(check.expect, done.result);
    all.push({ ...done, ok });
    if (!ok && checking.stopEarly) break;
  }
  return all;
}

/** Whole lines from both ends of a long text, since runners put the cause first or last. */
function ends(whole: string, most: number): string {
  const text = withoutRuntimeFrames(whole);
  if (text.length <= most) return text;
  return `${text.slice(0, most / 3).replace(/\n.*$/, '')}\n…\n${text.slice((-2 * most) / 3).replace(/^.*\n/, '')}`;
}

/** A line for each check, and for one that failed what its failures said and where the rest is. */
export function checkedLines({ check, result, ran, ok, mayBeFlaky }: Checked): string[] {
  const name = check.named ? `Check ${check.named.name}` : `\`${oneLine(check.command, 120)}\``;
  const scope = result.keys.includes(check.key) ? '' : ', touched tests only,';
  const flaky = result.flaky ? ` Failed and then passed on the same code: ${fewOf(result.flaky)}.` : '';
  const said = `${name}${scope} ${outcomeText(result)}${flaky}`;
  const line = check.expect !== 'pass' && ok ? `${name} gave what the plan expects.` : said;
  // The totals of a test script that includes a quick check are not that check's.
  const isInside = check.named?.kind === 'quick' && result.kind === 'test' && result.outcome === 'passed';
  if (!ran) return [(isInside ? `${name} passed.` : line) + REUSED];
  if (ok) return [result.outcome === 'not-installed' ? `${line} Left out.` : line];
  const failed = newlyFailed(ran).filter(({ failure }) => failure);
  const room = OUTPUT_CHARS / Math.min(failed.length, SHOWN_FAILURES);
  const details = failed.slice(0, SHOWN_FAILURES).map(({ id, failure = '' }) => `${id}\n${ends(failure, room)}`);
  const output = details.join('\n\n') || ends(ran.run.output.trim(), OUTPUT_CHARS);
  const started = result.outcome !== 'not-installed';
  return compact([
    line,
    started && output && asData(output, 4000),
    ran.notCompared && `Pawl could not tell whether it failed before the change: ${oneLine(ran.notCompared, 300)}`,
    mayBeFlaky && 'If your change cannot be the cause, check again: a pass goes on, with the test named as flaky.',
    started && ran.log && output !== ran.run.output.trim() && `Full log: ${ran.log}`,
  ]);
}

/** All the checks of the project at `from`, in a checkout that has no change yet. */
export async function checkFolder(workspace: Workspace, { repo, from }: { repo: Repo; from: string }) {
  const { probe } = workspace.facts();
  const checks = probe.findChecks(repo, from, []).map((check) => asRequired(check));
  const checked = await runChecks(workspace, checks, { repo });
  return { checked, ok: checked.every(({ ok }) => ok), lines: checked.flatMap(checkedLines) };
}
