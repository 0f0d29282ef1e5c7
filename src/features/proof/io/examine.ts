import { resultsOn } from '../../../core/checks/results';
import type { Mark } from '../../../core/run/code';
import type { StepContext } from '../../../core/run/gate';
import { messageOf } from '../../../lib/problem/errors';
import { fewOf, oneLine } from '../../../lib/text/excerpt';
import type { GatheredFacts } from '../../../system/workspace/gather-facts';
import type { Only } from '../../checks/runners/results';
import { bentByText, bentInRuns, mayBeBent } from '../bent';
import { type Edits, pathsOf } from '../edits';
import { type TestCommand, testCommands } from '../gates';
import { couldNotRun, doubtAbout, type Finding, judgeRuns, notProven } from '../judge';
import type { Verdict } from '../records';
import { baseOf, editedSince, onSight } from '../subject';
import { ignoredSource, testsOfOldBuild } from './outside-git';
import { ignoredInUse, ignoredOf, repoOf, startOf } from './probes';
import { type Control, type Trial, withTrial } from './trial';
import { type Read, selection, withEarlierTests, withoutChange } from './variants';

const LIMIT_MS = 10 * 60_000;
const MOST_BENT = 200;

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

/** Runs what is needed to judge the step's change, in a copy. */
export async function examine(context: StepContext, facts: GatheredFacts): Promise<Verdict> {
  const [repo, base, now, { read }] = [repoOf(facts), baseOf(context), facts.snapshot(), facts];
  const [edits, ignored, earlier] = [facts.probe.edits(base), ignoredOf(facts), editedSince(context)];
  const { outcome, bent: seen, ...sight } = onSight(context);
  const wasSeen = outcome === 'proven';
  const ofOldBuild = testsOfOldBuild(repo, ignored, edits, wasSeen);
  const redFiles = sight.guards.map(({ test }) => test.replace(/::.*/s, '')).filter(facts.exists);
  // Something outside git may have turned a red that was seen, so it is tried too, unless that takes the whole suite.
  const seeks =
    !outcome || (wasSeen && !!(edits.tests[0] || redFiles[0] || ofOldBuild[0] || ignoredInUse(facts, base)));
  const edited = earlier.map((mark) => mayBeBent(facts.probe.edits(mark), read));
  const only = selection(repo, [edits.tests, ...edited], [...redFiles, ...ofOldBuild], read);
  if (outcome && !seeks && !earlier[0] && !ofOldBuild[0] && !ignoredInUse(facts, base))
    return { outcome, bent: seen, ...sight };

  const findings: Finding[] = outcome && !seeks ? [{ outcome, ...sight }] : [];
  const bent = new Map<Mark, string[]>();
  const options = {
    env: { ...facts.env, PAWL_TESTS_ONLY: '1' },
    notCode: facts.notCode(repo),
    ignored,
    sourceIn: (entry: (typeof ignored)[number]) => ignoredSource(repo, entry, edits, startOf(facts)),
    failing: resultsOn(context.run, now.tree).flatMap(({ failures = [] }) => failures),
    limitMs: Math.min(LIMIT_MS, facts.settings().checkMinutes * 60_000),
  };
  const isIn = ({ dir }: TestCommand): boolean =>
    dir === '.' || !only || !!only.files?.some((file) => file.startsWith(`${dir}/`));
  try {
    await withTrial(repo, now, options, async (trial) => {
      for (const check of testCommands(context).filter(isIn)) {
        const isProven = findings.some((found) => found.outcome === 'proven');
        if (seeks && isProven && !earlier[0]) break;
        if (check.ofTask && (isProven || !seeks) && earlier.every((mark) => bent.has(mark))) break;
        const work = { trial, check, only, read, control: await trial.control(check, only) };
        if (work.control.notHeld) return void findings.push(notProven('not-held', work.control.notHeld));
        // A task's command that runs no test, such as a search, also fails without the change.
        const { runners, outcome: ran } = work.control.run;
        if (check.ofTask && !runners[0] && !edits.tests.some(({ path }) => check.command.includes(path))) continue;
        if (seeks && !isProven && ran !== 'no-tests') findings.push(await seekProof(work, base, edits));
        for (const mark of earlier) {
          const found = await seekBent(work, mark, facts.probe.edits(mark));
          if (found) bent.set(mark, [...(bent.get(mark) ?? []), ...found]);
        }
        if (!seeks && ofOldBuild[0] && trial.usesOldBuild())
          findings.push(
            notProven('unknown', `${fewOf(ofOldBuild)} ran on built output that is older than the change.`),
          );
      }
    });
  } catch (error) {
    if (seeks)
      findings.push(notProven('unknown', `Pawl could not make a copy of the code. ${oneLine(messageOf(error), 300)}`));
  }
  const unrun = notProven(
    'unguarded',
    `The project's checks run no test in ${fewOf(pathsOf(edits.tests)) || 'the change'}.`,
  );
  const best = findings.sort((a, b) => RANK.indexOf(a.outcome) - RANK.indexOf(b.outcome))[0] ?? unrun;
  const doubt = best.outcome === 'proven' && doubtAbout(edits);
  const found = doubt || (best.outcome === 'unknown' && wasSeen && !ofOldBuild[0] ? { outcome, ...sight } : best);
  const all = earlier.flatMap((mark) => {
    const since = facts.probe.edits(mark);
    return bent.get(mark) ?? bentByText(since, mayBeBent(since, read));
  });
  return { ...found, bent: [...new Set([...all, ...seen])].slice(0, MOST_BENT) };
}
