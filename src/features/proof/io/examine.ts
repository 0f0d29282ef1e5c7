import { resultsOn } from '../../../core/checks/results';
import type { Mark } from '../../../core/run/code';
import type { StepContext } from '../../../core/run/gate';
import { messageOf } from '../../../lib/problem/errors';
import { fewOf, oneLine } from '../../../lib/text/excerpt';
import type { GatheredFacts } from '../../../system/workspace/gather-facts';
import { isSlowToCopy } from '../../checks/io/runners/copy';
import type { Only } from '../../checks/runners/results';
import { bentByText, bentInRuns, mayBeBent } from '../bent';
import { type Edits, pathsOf } from '../edits';
import { type TestCommand, testCommands } from '../gates';
import { couldNotRun, doubtAbout, type Finding, judgeRuns, notProven } from '../judge';
import type { Verdict } from '../records';
import { baseOf, editedSince, filesOfGuards, mayBeChance, onSight } from '../subject';
import { nearby } from './nearby';
import { ignoredSource, testsOfOldBuild } from './outside-git';
import { ignoredInUse, ignoredOf, repoOf, startOf } from './probes';
import { type Control, type Trial, type TrialOptions, withTrial } from './trial';
import { type Read, selection, withEarlierTests, withoutChange } from './variants';

const LIMIT_MS = 10 * 60_000;
const MOST_BENT = 200;
const NEEDS_NO_BUILD = /\.([cm]?[jt]sx?|py|go)$/;

/** A run that takes much longer than the same tests did with the change is taken to hang. */
const limitAfter = ({ run }: Control): number => 10_000 + 3 * run.ms;

interface Work {
  readonly trial: Trial;
  readonly check: TestCommand;
  readonly only: Only | undefined;
  readonly control: Control;
  readonly read: Read;
}

async function seekProof({ trial, check, only, control, read }: Work, base: Mark, edits: Edits): Promise<Finding> {
  if (!control.isSound && control.run.counts.passed === 0) return couldNotRun(control.run);
  const run = (addsNames: boolean) =>
    trial.run(check, only, withoutChange(base, edits, read, addsNames), limitAfter(control));
  let without = await run(true);
  // A linter before the tests may object to the empty definitions.
  if (
    control.run.runners[0] &&
    !without.runners[0] &&
    without.outcome === 'failed' &&
    edits.product.some(({ path }) => /\.(py|[cm]?[jt]sx?)$/.test(path))
  )
    without = await run(false);
  const found = judgeRuns(edits, control.run, without);
  if (found.outcome !== 'unguarded') return found;
  if (trial.usesOldBuild())
    return notProven('unknown', 'The tests use built output, and Pawl could not build it without the change.');
  return control.isSound ? found : couldNotRun(control.run);
}

/** Undefined where the runs could not show it. */
async function seekBent(
  { trial, check, only, control, read }: Work,
  mark: Mark,
  edits: Edits,
): Promise<string[] | undefined> {
  const edited = mayBeBent(edits, read);
  if (!control.isSound) return undefined;
  const earlier = await trial.run(check, only, withEarlierTests(mark, edits, read), limitAfter(control));
  const isClear =
    earlier.listsAll && (earlier.counts.failed > 0 || earlier.exit === control.run.exit || earlier.counts.passed > 0);
  if (!isClear || !/^(passed|failed|no-tests)$/.test(earlier.outcome) || !earlier.tests[0]) return undefined;
  return bentInRuns(edits, edited, earlier.tests, control.run.tests);
}

const RANK: readonly Verdict['outcome'][] = ['not-held', 'proven', 'unknown', 'unguarded', 'unneeded'];

/** What has to be found out in a copy. */
interface Questions {
  readonly checks: readonly TestCommand[];
  readonly only: Only | undefined;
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

async function answer(
  trial: Trial,
  { checks, only, base, earlier, ofOldBuild }: Questions,
  { probe, read }: GatheredFacts,
): Promise<Answers> {
  const [findings, bent] = [[] as Finding[], new Map<Mark, string[]>()];
  for (const check of checks) {
    const isProven = findings.some(({ outcome }) => outcome === 'proven');
    if (isProven && !earlier[0]) break;
    if (check.ofTask && (isProven || !base) && earlier.every((mark) => bent.has(mark))) break;
    const work = { trial, check, only, read, control: await trial.control(check, only) };
    const { notHeld, run } = work.control;
    if (notHeld) return { findings: [notProven('not-held', notHeld)], bent };
    // A task's command that runs no test, such as a search, also fails without the change.
    if (check.ofTask && !run.runners[0] && !only?.files?.some((path) => check.command.includes(path))) continue;
    if (base && !isProven && run.outcome !== 'no-tests') findings.push(await seekProof(work, base, probe.edits(base)));
    for (const mark of earlier) {
      const found = await seekBent(work, mark, probe.edits(mark));
      if (found) bent.set(mark, [...(bent.get(mark) ?? []), ...found]);
    }
    if (!base && ofOldBuild[0] && trial.usesOldBuild())
      findings.push(notProven('unknown', `${fewOf(ofOldBuild)} ran on built output that is older than the change.`));
  }
  return { findings, bent };
}

/** A large repository is first tried in part. Only a clean proof is believed there. */
async function inCopy(context: StepContext, facts: GatheredFacts, questions: Questions): Promise<Answers> {
  const [repo, now, edits] = [repoOf(facts), facts.snapshot(), facts.probe.edits(baseOf(context))];
  const options: TrialOptions = {
    env: { ...facts.env, PAWL_TESTS_ONLY: '1' },
    notCode: facts.notCode(repo),
    ignored: ignoredOf(facts),
    sourceIn: (entry) => ignoredSource(repo, entry, edits, startOf(facts)),
    failing: resultsOn(context.run, now.tree).flatMap(({ failures = [] }) => failures),
    limitMs: Math.min(LIMIT_MS, facts.settings().checkMinutes * 60_000),
  };
  const { base, only, earlier } = questions;
  try {
    if (base && only?.files && edits.code.every(({ path }) => NEEDS_NO_BUILD.test(path)) && isSlowToCopy(repo)) {
      const part = nearby(repo, now, options.notCode, [
        ...only.files,
        ...pathsOf(edits.product),
        ...pathsOf(edits.tests),
      ]);
      const answers = await withTrial(repo, part, { ...options, isPart: true }, (trial) =>
        answer(trial, questions, facts),
      );
      if (
        answers.findings.some(({ byAssertion }) => byAssertion) &&
        earlier.every((mark) => answers.bent.get(mark)?.length === 0)
      )
        return answers;
    }
    return await withTrial(repo, now, options, (trial) => answer(trial, questions, facts));
  } catch (error) {
    const why = `Pawl could not make a copy of the code. ${oneLine(messageOf(error), 300)}`;
    return { findings: base ? [notProven('unknown', why)] : [], bent: new Map() };
  }
}

/** Runs what is needed to judge the step's change, in a copy. */
export async function examine(context: StepContext, facts: GatheredFacts): Promise<Verdict> {
  const [repo, base, earlier, { read }] = [repoOf(facts), baseOf(context), editedSince(context), facts];
  const edits = facts.probe.edits(base);
  const { outcome, bent: seen, ...sight } = onSight(context);
  const wasSeen = outcome === 'proven';
  const ofOldBuild = testsOfOldBuild(repo, ignoredOf(facts), edits, wasSeen);
  const usesIgnored = ofOldBuild.length > 0 || ignoredInUse(facts, base);
  const redFiles = filesOfGuards(context, sight.guards);
  const byChance = wasSeen && mayBeChance(context, sight.guards);
  // Something outside git may have turned a red that was seen, so it is tried too, unless that takes the whole suite.
  const seeks = !outcome || (wasSeen && (!!edits.tests[0] || !!redFiles[0] || usesIgnored || byChance));
  if (outcome && !seeks && !earlier[0] && !usesIgnored) return { outcome, bent: seen, ...sight };

  const editedAt = (mark: Mark) => mayBeBent(facts.probe.edits(mark), read);
  const only = selection(repo, [edits.tests, ...earlier.map(editedAt)], [...redFiles, ...ofOldBuild], read);
  const checks = testCommands(context).filter(
    ({ dir }) => dir === '.' || (only?.files?.some((file) => file.startsWith(`${dir}/`)) ?? true),
  );
  const { findings, bent } = await inCopy(context, facts, {
    checks,
    only,
    base: seeks ? base : undefined,
    earlier,
    ofOldBuild,
  });

  if (outcome && !seeks) findings.push({ outcome, ...sight });
  const unrun = notProven(
    'unguarded',
    `The project's checks run no test in ${fewOf(pathsOf(edits.tests)) || 'the change'}.`,
  );
  const best = findings.sort((a, b) => RANK.indexOf(a.outcome) - RANK.indexOf(b.outcome))[0] ?? unrun;
  const doubt = best.outcome === 'proven' && doubtAbout(edits);
  const found =
    doubt || (best.outcome === 'unknown' && wasSeen && !usesIgnored && !byChance ? { outcome, ...sight } : best);
  const all = earlier.flatMap((mark) => bent.get(mark) ?? bentByText(facts.probe.edits(mark), editedAt(mark)));
  return { ...found, bent: [...new Set([...all, ...seen])].slice(0, MOST_BENT) };
}
