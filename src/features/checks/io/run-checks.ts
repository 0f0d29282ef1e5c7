import { checkRecords, type Finished } from '../../../core/checks/check-record';
import { asRequired, meets, type Required } from '../../../core/checks/required';
import {
  type CheckResult,
  earlierPass,
  isPass,
  outcomeText,
  resultsOn,
  touchedKey,
} from '../../../core/checks/results';
import type { Mark, Repo } from '../../../core/run/code';
import { firstOpenStep } from '../../../core/run/steps';
import { asData, oneLine } from '../../../lib/text/excerpt';
import { withoutRuntimeFrames } from '../../../lib/text/stack';
import type { Workspace } from '../../../system/workspace/workspace';
import { inRun } from '../gates/green';
import { filesOf, knownChecks, projectAt, runIn, standsFor } from '../known-checks';
import { runsTests } from '../lines/covers';
import { jobsOfLine } from '../lines/jobs';
import { keepResults } from './kept';
import { compare, goOn, type Ran, runOne } from './run-one';

export interface Checked {
  readonly check: Required;
  readonly result: CheckResult;
  /** Nothing new fails, or it is a quick check whose program this machine lacks. */
  readonly ok: boolean;
  /** Absent where an earlier result of the same code was reused. */
  readonly ran?: Ran;
}

export interface Checking {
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

function reusable(
  workspace: Workspace,
  { repo, base }: Checking,
  { key, command, expect, touchedOnly }: Required,
): CheckResult | undefined {
  const facts = workspace.facts();
  const run = runIn(repo, facts);
  const keys = touchedOnly ? [key, touchedKey(key)] : [key];
  const own =
    run &&
    resultsOn(run, facts.snapshot(repo).tree).findLast((result) => keys.some((each) => result.keys.includes(each)));
  const result = own ?? earlierPass(facts, repo, key, base);
  if (!result || result.rewrote || result.narrowedBy || !meets(expect, result)) return undefined;
  // Pawl can count the tests that the agent's command did not show.
  const hidden =
    !result.byPawl &&
    !result.tests &&
    jobsOfLine(command, projectAt(repo.root, facts))?.some(({ words }) => runsTests(words));
  if (hidden) return undefined;
  if (run && !own) workspace.record([inRun(result, firstOpenStep(run)?.key ?? '')]);
  return result;
}

async function runCheck(
  workspace: Workspace,
  check: Required,
  { repo, base, touched }: Checking,
): Promise<Omit<Checked, 'ok'>> {
  const facts = workspace.facts();
  const before = facts.snapshot(repo);
  const known = knownChecks(repo, facts.cwd, facts, true);
  const jobs = jobsOfLine(check.command, projectAt(repo.root, facts)) ?? [];
  const first = await runOne(repo, check, facts, check.touchedOnly ? touched?.(check) : []);
  // A reproduction, a task's own command and a goal fail without the change by design.
  const { kind, tests: counts } = first.finding;
  const mayBeOld =
    /^(project|failed)$/.test(check.reason) || (check.reason !== 'goal' && (counts?.failed || kind === 'quick'));
  const compared = base && mayBeOld && first.finding.outcome === 'failed' && check.expect === 'pass';
  const judged = compared ? await compare(first, repo, check, base, facts) : first;
  const ran = compared && !first.run.narrowed ? await goOn(judged, repo, check, base, facts) : judged;
  const { outcome, keys, tests } = ran.finding;
  // An old failure ends a chain early, so only a pass speaks for every command in it.
  const proven = outcome === 'failed-before' && tests ? jobs.filter(({ words }) => runsTests(words)) : jobs;
  const passed = outcome === 'passed' || (outcome === 'failed-before' && tests !== undefined);
  const covered = standsFor(proven, passed, known, filesOf(repo, facts));
  const wider = ran.run.narrowed
    ? covered.flatMap(({ key, named }) => (named?.kind === 'quick' ? key : []))
    : [...covered.map(({ key }) => key), touchedKey(check.key)];
  const oldAt = compared && outcome === 'failed-before' && { oldAt: base.tree };
  const findings = [{ ...ran.finding, ...oldAt, keys: [...new Set([...keys, ...wider])] }];
  const [result] = recordFindings(workspace, { repo, findings, before });
  return { check, ran, result: result as CheckResult };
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
    const reused = checking.again && !covered ? undefined : reusable(workspace, checking, check);
    let done = reused ? { check, result: reused } : await runCheck(workspace, check, checking);
    // A formatter or a snapshot writer leaves other code than it found.
    if (done.result.rewrote && isPass(done.result)) done = await runCheck(workspace, check, checking);
    const absent = check.named?.kind === 'quick' && done.result.outcome === 'not-installed';
    const ok = absent || meets(check.expect, done.result);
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
export function checkedLines({ check, result, ran, ok }: Checked): string[] {
  const name = check.named ? `Check ${check.named.name}` : `\`${oneLine(check.command, 120)}\``;
  const scope = result.keys.includes(check.key) ? '' : ', touched tests only,';
  const line =
    check.expect !== 'pass' && ok ? `${name} gave what the plan expects.` : `${name}${scope} ${outcomeText(result)}`;
  // The totals of a test script that includes a quick check are not that check's.
  const isInside = check.named?.kind === 'quick' && result.kind === 'test' && result.outcome === 'passed';
  if (!ran) return [(isInside ? `${name} passed.` : line) + REUSED];
  if (ok) return [result.outcome === 'not-installed' ? `${line} Left out.` : line];
  const failed = ran.run.tests.filter(
    ({ status, id, failure }) => status === 'failed' && failure && !result.old?.includes(id),
  );
  const room = OUTPUT_CHARS / Math.min(failed.length, SHOWN_FAILURES);
  const details = failed.slice(0, SHOWN_FAILURES).map(({ id, failure = '' }) => `${id}\n${ends(failure, room)}`);
  const output = details.join('\n\n') || ends(ran.run.output.trim(), OUTPUT_CHARS);
  return [
    line,
    ...(output && result.outcome !== 'not-installed' ? [asData(output, 4000)] : []),
    ...(ran.notCompared
      ? [`Pawl could not tell whether it failed before the change: ${oneLine(ran.notCompared, 300)}`]
      : []),
    ...(ran.log && result.outcome !== 'not-installed' && output !== ran.run.output.trim()
      ? [`Full log: ${ran.log}`]
      : []),
  ];
}

/** The whole of a checkout's checks, for a worktree, a merge or a lane. `base` tells old failures from new ones. */
export async function checkFolder(workspace: Workspace, checking: Checking & { readonly from?: string }) {
  const facts = workspace.facts();
  const { repo, base, from = '.' } = checking;
  const named = facts.probe.findChecks(repo, from, base ? facts.changedSince(base, repo) : []);
  const checked = await runChecks(
    workspace,
    named.map((check) => asRequired(check)),
    checking,
  );
  return { checked, ok: checked.every(({ ok }) => ok), lines: checked.flatMap(checkedLines) };
}
