import { existsSync, lstatSync, mkdirSync, realpathSync, writeFileSync } from 'node:fs';
import { dirname, join, sep } from 'node:path';
import { isSameTest, resultsOn } from '../../../core/checks/results';
import type { Mark } from '../../../core/run/code';
import type { StepContext } from '../../../core/run/gate';
import { looksSecret } from '../../../lib/file-kinds';
import { compact, uniqueBy } from '../../../lib/list';
import { fewOf } from '../../../lib/text/excerpt';
import { readText } from '../../../system/files';
import { runProgram } from '../../../system/process/run';
import type { GatheredFacts } from '../../../system/workspace/gather-facts';
import { type Copy, withCopy } from '../../checks/io/runners/copy';
import type { Ignored } from '../../checks/io/runners/ignored';
import { failedIn, type TestRun } from '../../checks/runners/runner';
import { baseOf, type TestCommand } from '../subject';
import { type Build, buildOf } from './outside-git';
import { ignoredOf, repoOf, sourceOfWork } from './probes';

/** The code with some files as they were at another mark. `mend` then rewrites any of them. */
export interface Variant {
  readonly mark: Mark;
  readonly paths: readonly string[];
  readonly mend: (path: string, text: string | undefined) => string | undefined;
}

/** A check's run in the copy on the code as it is, with as little from outside git as will do. */
export interface Control {
  readonly run: TestRun;
  /** Everything passed that passes in the checkout. */
  readonly isSound: boolean;
  /** Why it passes only with what git does not hold. */
  readonly notHeld: string | undefined;
  /** The copy has the checkout's built output, which it cannot make again. */
  readonly usesOldBuild: boolean;
  /** Runs the same tests on other code. */
  vary(variant: Variant): Promise<TestRun>;
}

export type Trial = (check: TestCommand) => Promise<Control>;

const LIMIT_MS = 10 * 60_000;

function rewrite({ root }: Copy, { paths, mend }: Variant): void {
  for (const path of paths) {
    const file = join(root, path);
    const stat = lstatSync(file, { throwIfNoEntry: false });
    const before = stat?.isFile() ? readText(file) : undefined;
    const after = stat && !stat.isFile() ? undefined : mend(path, before);
    if (after === undefined || after === before) continue;
    let there = dirname(file);
    while (!existsSync(there)) there = dirname(there);
    // A link could lead back to the user's files.
    if (!(realpathSync(there) + sep).startsWith(root + sep)) continue;
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, after);
  }
}

/** Whether a run in the copy has no failure but those of the checkout. */
function isSound(run: TestRun, failing: readonly string[]): boolean {
  const failed = failedIn(run);
  const isExpected =
    failed.length > 0 && failed.every(({ id }) => failing.some((name) => id.endsWith(name) || isSameTest(id, name)));
  // A part of the suite may miss a threshold that is set for the whole.
  const isPart = run.narrowed && run.counts.failed === 0 && run.counts.passed > 0;
  return /^(passed|no-tests)$/.test(run.outcome) || (run.outcome === 'failed' && (isExpected || isPart));
}

/** What to say of tests that failed without these ignored files. `stale` are those that `build` makes again. */
function whyNotHeld(
  run: TestRun,
  source: readonly string[],
  stale: readonly string[],
  build?: Build,
): string | undefined {
  const failed = fewOf(failedIn(run).map(({ id }) => id)) || 'The tests';
  if (stale[0])
    return `The tests pass only with the old or hand-made files in ${fewOf([...stale, ...source])}. ${failed} failed after \`${build?.command}\` in a clean copy. Build again, and mend what fails.`;
  const way = source.some((path) => looksSecret(path))
    ? 'Give the code a default, or have the tests set what they need.'
    : 'Change .gitignore, or `git add -f` what belongs to the project.';
  return source[0] && `The tests pass only with ${fewOf(source)}, which git ignores. ${way}`;
}

/** Lets `use` run tests in a copy of the code, or of a `part` of it, all within one time limit. */
export function withTrial<Result>(
  {
    context,
    facts,
    only,
    part,
  }: { context: StepContext; facts: GatheredFacts; only: readonly string[] | undefined; part?: Mark },
  use: (trial: Trial) => Promise<Result>,
): Promise<Result> {
  const [repo, ignored, mark] = [repoOf(facts), ignoredOf(facts), part ?? facts.snapshot()];
  const sourceIn = (entry: Ignored): string[] => sourceOfWork(facts, baseOf(context), entry);
  const failing = resultsOn(context.run, facts.snapshot().tree).flatMap(({ failures = [] }) => failures);
  const end = Date.now() + Math.min(LIMIT_MS, facts.settings().checkMinutes * 60_000);
  const left = (most = LIMIT_MS): number => Math.max(1, Math.min(most, end - Date.now()));
  const isBuilt = (entry: Ignored): boolean => !!buildOf(repo, entry);
  const builds = uniqueBy(compact(ignored.map((entry) => buildOf(repo, entry))), ({ dir, command }) => dir + command);
  const withheld = ignored.filter(
    (entry) => entry.kind === 'built' || (entry.files[0] && isBuilt(entry)) || sourceIn(entry)[0],
  );
  let stage: 'clean' | 'rebuilt' | 'everything' = 'clean';
  const takes = (entry: Ignored): boolean => stage === 'everything' || !withheld.includes(entry);
  const env = { ...facts.env, PAWL_TESTS_ONLY: '1' };

  return withCopy(repo, mark, { env, notCode: facts.notCode(repo), ignored, takes, isPart: !!part }, (copy) => {
    let [isFresh, buildFails] = [true, false];

    async function run({ command, dir }: TestCommand, variant?: Variant, most?: number): Promise<TestRun> {
      if (variant || !isFresh) copy.reset(mark, variant);
      isFresh = false;
      if (variant) rewrite(copy, variant);
      for (const build of stage === 'rebuilt' ? builds : []) {
        const where = { cwd: join(copy.root, build.dir), root: copy.root, env: copy.env };
        const { exit } = await runProgram(build.command, { ...where, timeoutMs: left() });
        buildFails ||= exit !== 0 && !variant;
      }
      return copy.runTests({ command, dir, only, timeoutMs: left(most) });
    }

    return use(async (check) => {
      const control = (ran: TestRun, notHeld?: string): Control => ({
        run: ran,
        isSound: isSound(ran, failing),
        notHeld,
        usesOldBuild: stage === 'everything' && withheld.some(({ kind }) => kind === 'built'),
        // A run that takes much longer than the same tests did with the change is taken to hang.
        vary: (variant) => run(check, variant, 10_000 + 3 * ran.ms),
      });
      const [began, first] = [stage, await run(check)];
      if (isSound(first, failing) || first.outcome === 'timed-out' || stage === 'everything' || part)
        return control(first);
      let rebuilt = first;
      if (builds[0] && stage === 'clean') {
        stage = 'rebuilt';
        rebuilt = await run(check);
        if (isSound(rebuilt, failing)) return control(rebuilt);
      }
      stage = 'everything';
      const last = withheld[0] && (await run(check));
      if (!last || !isSound(last, failing)) {
        stage = began;
        return control(first);
      }
      const source = withheld.flatMap((entry) => (buildFails && isBuilt(entry) ? [] : sourceIn(entry)));
      const stale = buildFails ? [] : withheld.filter(isBuilt).map(({ path }) => path);
      return control(last, whyNotHeld(rebuilt, source, stale, builds[0]));
    });
  });
}
