import { resultsOn } from '../../../core/checks/results';
import type { Mark, Repo } from '../../../core/run/code';
import type { StepContext } from '../../../core/run/gate';
import { messageOf } from '../../../lib/problem/errors';
import { fewOf, oneLine } from '../../../lib/text/excerpt';
import type { GatheredFacts } from '../../../system/workspace/gather-facts';
import type { Only } from '../../checks/runners/results';
import { bentByText, bentInRuns, mayBeBent } from '../bent';
import { type Edit, type Edits, isSource, pathsOf } from '../edits';
import { type TestCommand, testCommands } from '../gates';
import { couldNotRun, type Finding, judgeRuns, notProven } from '../judge';
import type { Verdict } from '../records';
import { baseOf, editedSince, onSight } from '../subject';
import { DECLARES_TEST, emptyDefinitions, rustParts } from '../syntax';
import { ignoredSource, stemOf, testsNaming, testsOfOldBuild } from './outside-git';
import { ignoredInUse, ignoredOf, repoOf, startOf } from './probes';
import { type Control, type Trial, type Variant, withTrial } from './trial';

const LIMIT_MS = 10 * 60_000;
const MOST_BENT = 200;
/** A command line has room for only so many. */
const MOST_FILES = 300;

type Read = (path: string) => string | undefined;

/** A run that takes much longer than the same tests did with the change is taken to hang. */
const limitAfter = ({ run }: Control): number => 10_000 + 3 * run.ms;

const joined = (code: string | undefined, tests: string | undefined): string =>
  `${rustParts(code).code}\n${rustParts(tests).tests}\n`;

function withoutChange(mark: Mark, { product }: Edits, read: Read): Variant {
  const shared = new Set(product.flatMap(({ path, shared }) => (shared ? path : [])));
  return {
    mark,
    paths: pathsOf(product),
    mend(path, before) {
      if (shared.has(path)) return joined(before, read(path));
      const empty = emptyDefinitions(path, before, read(path)).map(({ text }) => text);
      return empty[0] || path.endsWith('__init__.py') ? [before ?? '', ...empty, ''].join('\n') : before;
    },
  };
}

function withEarlierTests(mark: Mark, { tests }: Edits, read: Read): Variant {
  const shared = new Set(pathsOf(tests.filter((edit) => edit.shared)));
  const mend: Variant['mend'] = (path, before) =>
    shared.has(path) ? read(path) && joined(read(path), before) : before;
  return { mark, paths: pathsOf(tests), mend };
}

/** The test files to run for these edits: themselves, or those that use a helper or sample. Undefined for all. */
function testsFor(repo: Repo, edits: readonly Edit[], read: Read): string[] | undefined {
  const holdsTests = ({ path, removed }: Edit): boolean =>
    isSource(path) && DECLARES_TEST.test(`${read(path) ?? ''}\n${removed.join('\n')}`);
  const own = edits.filter(holdsTests);
  const support = edits.filter((edit) => !holdsTests(edit) && !(edit.created && own[0]));
  const users = testsNaming(
    repo,
    support
      .slice(0, MOST_FILES)
      .flatMap(({ path }) => [stemOf(path), ...(isSource(path) ? [] : path.split('/').slice(-2, -1))]),
  );
  return own[0] || users[0]
    ? [...new Set([...pathsOf(own), ...users, ...pathsOf(support.filter(({ path }) => isSource(path)))])]
    : undefined;
}

interface Work {
  readonly trial: Trial;
  readonly check: TestCommand;
  readonly only: Only | undefined;
  readonly control: Control;
  readonly read: Read;
}

async function seekProof({ trial, check, only, control, read }: Work, base: Mark, edits: Edits): Promise<Finding> {
  if (!control.isSound && control.run.counts.passed === 0) return couldNotRun(control.run);
  const found = judgeRuns(
    edits,
    control.run,
    await trial.run(check, only, withoutChange(base, edits, read), limitAfter(control)),
  );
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
  if (!isClear || !/^(passed|failed|no-tests)$/.test(earlier.outcome)) return undefined;
  return bentInRuns(edits, edited, earlier.tests, control.run.tests);
}

const RANK: readonly Verdict['outcome'][] = ['not-held', 'proven', 'unknown', 'unguarded', 'unneeded'];

/** Runs what is needed to judge the step's change, in a copy. */
export async function examine(context: StepContext, facts: GatheredFacts): Promise<Verdict> {
  const [repo, base, now, { read }] = [repoOf(facts), baseOf(context), facts.snapshot(), facts];
  const [edits, ignored, earlier] = [facts.probe.edits(base), ignoredOf(facts), editedSince(context)];
  const { outcome, bent: seen, ...sight } = onSight(context);
  // A pass that may rest on an old build says nothing of the change.
  const ofOldBuild = testsOfOldBuild(repo, ignored, edits, outcome === 'proven');
  const seeks = !outcome || (outcome === 'proven' && ofOldBuild.length > 0);
  const wanted = [
    ...(seeks || ignoredInUse(facts, base) ? [edits.tests] : []),
    ...earlier.map((mark) => mayBeBent(facts.probe.edits(mark), read)),
  ];
  const lists = wanted.map((each) => testsFor(repo, each, read));
  const files = lists.includes(undefined)
    ? undefined
    : [
        ...new Set([
          ...lists.flatMap((list) => list ?? []),
          ...ofOldBuild,
          ...(earlier[0] ? (testsFor(repo, edits.tests, read) ?? []) : []),
        ]),
      ];
  const only = files?.[0] && files.length <= MOST_FILES ? { files } : undefined;

  const findings: Finding[] = outcome && !seeks ? [{ outcome, ...sight }] : [];
  const bent = new Map<Mark, string[]>();
  const options = {
    env: facts.env,
    notCode: facts.notCode(repo),
    ignored,
    sourceIn: (entry: (typeof ignored)[number]) => ignoredSource(repo, entry, edits, startOf(facts)),
    failing: resultsOn(context.run, now.tree).flatMap(({ failures = [] }) => failures),
    limitMs: Math.min(LIMIT_MS, facts.settings().checkMinutes * 60_000),
  };
  const isIn = ({ dir }: TestCommand): boolean =>
    dir === '.' || !only || only.files.some((file) => file.startsWith(`${dir}/`));
  try {
    await withTrial(repo, now, options, async (trial) => {
      for (const check of testCommands(context).filter(isIn)) {
        const isProven = findings.some((found) => found.outcome === 'proven');
        // A task's own commands are for tests that the project's checks do not run.
        if (!('name' in check) && findings.some((found) => found.outcome !== 'unknown')) break;
        if (seeks && isProven && !earlier[0]) break;
        const work = { trial, check, only, read, control: await trial.control(check, only) };
        if (work.control.notHeld) return void findings.push(notProven('not-held', work.control.notHeld));
        if (seeks && !isProven && work.control.run.outcome !== 'no-tests')
          findings.push(await seekProof(work, base, edits));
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
  const all = earlier.flatMap((mark) => {
    const since = facts.probe.edits(mark);
    return bent.get(mark) ?? bentByText(since, mayBeBent(since, read));
  });
  return { ...best, bent: [...new Set([...all, ...seen])].slice(0, MOST_BENT) };
}
