import type { Mark } from '../../../core/run/code';
import { openStep } from '../../../core/run/facts';
import { entriesOf, hasGate, isTaskPlan } from '../../../core/run/fold';
import type { StepContext } from '../../../core/run/gate';
import { unique } from '../../../lib/list';
import { messageOf } from '../../../lib/problem';
import { fewOf, oneLine } from '../../../lib/text/excerpt';
import type { GatheredFacts } from '../../../system/workspace/gather-facts';
import type { Workspace } from '../../../system/workspace/workspace';
import { isSlowToCopy } from '../../checks/io/runners/copy';
import { failedIn } from '../../checks/runners/runner';
import { bentByText, bentInRuns, mayBeBent } from '../bent';
import { pathsOf } from '../edits';
import { proofRecord } from '../gates';
import { couldNotRun, doubtAbout, type Finding, isOfChange, judgeRuns, notProven } from '../judge';
import type { Verdict } from '../records';
import { verdictText } from '../report';
import { filesOfGuards, mayBeChance } from '../seen-red';
import { baseOf, editedSince, onSight, recordedVerdict, testCommands, verdictOf } from '../subject';
import { testsOfOldBuild } from './outside-git';
import { ignoredInUse, ignoredOf, repoOf } from './probes';
import { type Control, type Trial, withTrial } from './trial';
import { nearby, selection, withEarlierTests, withoutChange } from './variants';

const MOST_BENT = 200;
const NEEDS_NO_BUILD = /\.([cm]?[jt]sx?|py|go)$/;
const RANK: readonly Verdict['outcome'][] = ['not-held', 'proven', 'unknown', 'unguarded', 'unneeded'];

/** What has to be found out in a copy. */
interface Questions {
  readonly context: StepContext;
  readonly facts: GatheredFacts;
  /** The test files to run. Undefined for all. */
  readonly only: readonly string[] | undefined;
  /** Where the change begins, if a proof is sought. */
  readonly base: Mark | undefined;
  /** The marks whose tests have been edited since. */
  readonly earlier: readonly Mark[];
  readonly ofOldBuild: readonly string[];
}

interface Answers {
  readonly findings: Finding[];
  readonly bent: Map<Mark, string[]>;
}

async function seekProof(control: Control, base: Mark, { probe, read }: GatheredFacts): Promise<Finding> {
  const [{ run, isSound }, edits] = [control, probe.edits(base)];
  if (!isSound && run.counts.passed === 0) return couldNotRun(run);
  let variant = withoutChange(base, edits, read, true);
  let without = await control.vary(variant);
  // A linter before the tests may object to the empty definitions.
  const stoppedEarly = run.runners[0] && !without.runners[0] && without.outcome === 'failed';
  if (stoppedEarly && edits.product.some(({ path }) => /\.(py|[cm]?[jt]sx?)$/.test(path))) {
    variant = withoutChange(base, edits, read, false);
    without = await control.vary(variant);
  }
  let found = judgeRuns(edits, run, without);
  // The change has tests, yet only others failed. They may be flaky, so they have to fail twice.
  if (found.byAssertion && edits.tests[0] && !found.guards.some(({ test }) => isOfChange(edits, test))) {
    const [again, first] = [await control.vary(variant), new Set(failedIn(without).map(({ id }) => id))];
    const tests = again.tests.filter(({ id, status }) => status !== 'failed' || first.has(id));
    found = judgeRuns(edits, run, { ...again, tests });
  }
  if (found.outcome !== 'unguarded') return found;
  if (control.usesOldBuild)
    return notProven('unknown', 'The tests use built output, and Pawl could not build it without the change.');
  return isSound ? found : couldNotRun(run);
}

/** Undefined where the runs could not show it. */
async function seekBent(control: Control, mark: Mark, { probe, read }: GatheredFacts): Promise<string[] | undefined> {
  if (!control.isSound) return undefined;
  const edits = probe.edits(mark);
  const { listsAll, counts, exit, outcome, tests } = await control.vary(withEarlierTests(mark, edits, read));
  const isClear = listsAll && (counts.failed > 0 || exit === control.run.exit || counts.passed > 0);
  if (!isClear || !/^(passed|failed|no-tests)$/.test(outcome) || !tests[0]) return undefined;
  return bentInRuns(edits, mayBeBent(edits, read), tests, control.run.tests);
}

async function answer(trial: Trial, { context, facts, only, base, earlier, ofOldBuild }: Questions): Promise<Answers> {
  const [findings, bent] = [[] as Finding[], new Map<Mark, string[]>()];
  for (const check of testCommands(context)) {
    if (check.dir !== '.' && only && !only.some((file) => file.startsWith(`${check.dir}/`))) continue;
    const isProven = findings.some(({ outcome }) => outcome === 'proven');
    if (isProven && !earlier[0]) break;
    if (check.ofTask && (isProven || !base) && earlier.every((mark) => bent.has(mark))) break;
    const control = await trial(check);
    const { notHeld, run } = control;
    if (notHeld) return { findings: [notProven('not-held', notHeld)], bent };
    // A task's command that runs no test, such as a search, also fails without the change.
    if (check.ofTask && !run.runners[0] && !only?.some((path) => check.command.includes(path))) continue;
    if (base && !isProven && run.outcome !== 'no-tests') findings.push(await seekProof(control, base, facts));
    for (const mark of earlier) {
      const found = await seekBent(control, mark, facts);
      if (found) bent.set(mark, [...(bent.get(mark) ?? []), ...found]);
    }
    if (!base && ofOldBuild[0] && control.usesOldBuild)
      findings.push(notProven('unknown', `${fewOf(ofOldBuild)} ran on built output that is older than the change.`));
  }
  return { findings, bent };
}

/** A large repository is first tried in part. Only a clean proof is believed there. */
async function inCopy(questions: Questions): Promise<Answers> {
  const { context, facts, base, only, earlier } = questions;
  const [repo, { code, product, tests }] = [repoOf(facts), facts.probe.edits(baseOf(context))];
  const ask = (trial: Trial): Promise<Answers> => answer(trial, questions);
  try {
    if (base && only && code.every(({ path }) => NEEDS_NO_BUILD.test(path)) && isSlowToCopy(repo)) {
      const part = nearby(repo, facts.snapshot(), facts.notCode(repo), [...only, ...pathsOf([...product, ...tests])]);
      const answers = await withTrial({ ...questions, part }, ask);
      const isUnbent = earlier.every((mark) => answers.bent.get(mark)?.length === 0);
      if (isUnbent && answers.findings.some(({ byAssertion }) => byAssertion)) return answers;
    }
    return await withTrial(questions, ask);
  } catch (error) {
    const why = `Pawl could not make a copy of the code. ${oneLine(messageOf(error), 300)}`;
    return { findings: base ? [notProven('unknown', why)] : [], bent: new Map() };
  }
}

/** Runs what is needed to judge the step's change, in a copy. */
async function examine(context: StepContext, facts: GatheredFacts): Promise<Verdict> {
  const [repo, base, earlier, { read }] = [repoOf(facts), baseOf(context), editedSince(context), facts];
  const edits = facts.probe.edits(base);
  const { outcome, bent: seen, ...sight } = onSight(context);
  const wasSeen = outcome === 'proven';
  const ofOldBuild = testsOfOldBuild(repo, ignoredOf(facts), edits, wasSeen);
  const usesIgnored = ofOldBuild.length > 0 || ignoredInUse(facts, base);
  const byChance = wasSeen && mayBeChance(context, base, sight.guards);
  const redFiles = filesOfGuards(context, sight.guards, byChance);
  // Something outside git may have turned a red that was seen, so it is tried too, unless that takes the whole suite.
  const seeks = !outcome || (wasSeen && (!!edits.tests[0] || !!redFiles[0] || usesIgnored || byChance));
  if (outcome && !seeks && !earlier[0] && !usesIgnored) return { outcome, bent: seen, ...sight };

  const editedAt = (mark: Mark) => mayBeBent(facts.probe.edits(mark), read);
  const only = selection(repo, [edits.tests, ...earlier.map(editedAt)], [...redFiles, ...ofOldBuild], read);
  const { findings, bent } = await inCopy({
    context,
    facts,
    only,
    base: seeks ? base : undefined,
    earlier,
    ofOldBuild,
  });

  if (outcome && !seeks) findings.push({ outcome, ...sight });
  const where = fewOf(pathsOf(edits.tests)) || 'the change';
  const unrun = notProven('unguarded', `The project's checks run no test in ${where}.`);
  const best = findings.sort((a, b) => RANK.indexOf(a.outcome) - RANK.indexOf(b.outcome))[0] ?? unrun;
  const doubt = best.outcome === 'proven' && doubtAbout(edits);
  const found =
    doubt || (best.outcome === 'unknown' && wasSeen && !usesIgnored && !byChance ? { outcome, ...sight } : best);
  const all = earlier.flatMap((mark) => bent.get(mark) ?? bentByText(facts.probe.edits(mark), editedAt(mark)));
  return { ...found, bent: unique([...all, ...seen]).slice(0, MOST_BENT) };
}

function isDue(context: StepContext): boolean {
  const { step, facts } = context;
  const recorded = recordedVerdict(context);
  if (recorded && recorded.outcome !== 'not-held') return false;
  // Before the fix there is no change to take out.
  return hasGate(step, 'green') || (hasGate(step, 'red') && facts.probe.edits(baseOf(context)).code.length > 0);
}

/** From its last phase on, a task plan that would end without proof is told how to say that it needs none. */
function mayBeRefactoring(context: StepContext | undefined): boolean {
  if (!context || !isTaskPlan(context.run) || entriesOf(context.run, 'refactoring')[0]) return false;
  const [phase, closing] = context.run.steps.slice(-2);
  const isNearEnd = closing && [phase?.key, closing.key].includes(context.step.key);
  return !!isNearEnd && verdictOf({ ...context, step: closing })?.outcome === 'unguarded';
}

/** The part of `pawl check` that judges the change, once the step's checks have passed. */
export async function afterChecks(workspace: Workspace): Promise<{ lines: string[]; ok: boolean }> {
  const context = openStep(workspace.facts());
  const lines: string[] = [];
  if (!context || testCommands(context).length === 0) return { lines, ok: true };
  const verdict = isDue(context) ? await examine(context, workspace.facts()) : undefined;
  if (verdict) workspace.record([proofRecord(context, verdict)]);
  if (verdict && (verdict.outcome !== 'unneeded' || verdict.why)) lines.push(verdictText(verdict));
  if (verdict?.bent[0]) lines.push(`The user will be told of changed tests: ${fewOf(verdict.bent, 5)}.`);
  if (mayBeRefactoring(openStep(workspace.facts())))
    lines.push('No test guards the change. If it alters no behaviour, say so: `pawl check --refactoring`.');
  return { lines, ok: verdict?.outcome !== 'not-held' };
}
