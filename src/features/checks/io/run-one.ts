import { join } from 'node:path';
import { type Finding, outputTail } from '../../../core/checks/check-record';
import type { Required } from '../../../core/checks/required';
import { resultsOf, touchedKey } from '../../../core/checks/results';
import type { Mark, Repo } from '../../../core/run/code';
import { messageOf } from '../../../lib/problem/errors';
import { fingerprint } from '../../../lib/text/digest';
import type { GatheredFacts } from '../../../system/workspace/gather-facts';
import { kindOf, projectAt, runIn } from '../known-checks';
import { deselectsIn, runsTests } from '../lines/covers';
import { jobsOfLine } from '../lines/jobs';
import { MOST_NAMES, nothingNewIn, withOld } from '../outcome';
import type { TestResult, TestRun } from '../runners/results';
import { keptFolder } from './kept';
import { withCopy } from './runners/copy';
import { runTests } from './runners/run-tests';

export interface Ran {
  readonly finding: Finding;
  readonly run: TestRun;
  readonly log: string | undefined;
  /** Why Pawl could not tell whether it failed without the change. */
  readonly notCompared?: string;
}

const OUTCOMES: Readonly<Record<TestRun['outcome'], Finding['outcome']>> = {
  passed: 'passed',
  failed: 'failed',
  'no-tests': 'no-tests',
  'not-installed': 'not-installed',
  'timed-out': 'unfinished',
  interrupted: 'unfinished',
  'cut-off': 'unfinished',
};

const failedIn = ({ tests }: TestRun): TestResult[] => tests.filter(({ status }) => status === 'failed');

const request = ({ named, command }: Required, facts: GatheredFacts) => ({
  command: named?.command ?? command,
  dir: named?.dir ?? '.',
  timeoutMs: facts.settings().checkMinutes * 60_000,
});

/** Runs a check once, and records nothing. `files` narrows it to those test files, where its runner allows. */
export async function runOne(
  repo: Repo,
  check: Required,
  facts: GatheredFacts,
  files: readonly string[] = [],
): Promise<Ran> {
  // In a linked worktree, `uv run` would point the user's shared environment at the worktree.
  const { UV_PROJECT_ENVIRONMENT, ...unshared } = facts.env;
  const env = repo.root === repo.main ? facts.env : unshared;
  const folder = keptFolder(repo);
  const log = folder && join(folder, `${(check.named?.name ?? fingerprint(check.key)).replace(/\W+/g, '-')}.log`);
  const only = files.length > 0 ? { files } : undefined;
  const run = await runTests({ ...request(check, facts), root: repo.root, env, log, only });
  // A file among the tests may be a helper or a sample, which holds none.
  if (run.narrowed && run.outcome === 'no-tests') return runOne(repo, check, facts);
  const jobs = jobsOfLine(check.command, projectAt(repo.root, facts)) ?? [];
  const kind = check.named?.kind ?? (run.runners.length > 0 ? 'test' : kindOf(jobs));
  const outcome = kind === 'quick' && run.outcome === 'no-tests' ? 'passed' : OUTCOMES[run.outcome];
  const cutShort = outcome === 'not-installed' || outcome === 'unfinished';
  const narrowedBy =
    kind === 'test' && Object.entries(env).find(([name, value]) => deselectsIn(run.runners, `${name}=${value}`))?.[0];
  const failures = failedIn(run)
    .slice(0, MOST_NAMES)
    .map(({ id }) => id);
  const finding: Finding = {
    name: check.named?.name ?? check.command,
    kind,
    command: check.command,
    keys: [run.narrowed ? touchedKey(check.key) : check.key],
    outcome,
    exit: run.exit,
    byPawl: true,
    tail: outputTail(
      cutShort ? `${run.output}\n${run.problem?.replace(`\`${request(check, facts).command}\``, 'It')}` : run.output,
    ),
    ...(run.runners.length > 0 && { tests: { ...run.counts } }),
    ...(failures.length > 0 && { failures }),
    ...(narrowedBy && { narrowedBy }),
  };
  return { finding, run, log };
}

/** The failure, judged against a run of the same check on the code without the change. */
function against({ finding, run }: Ran, root: string, before: TestRun, copy: string, runsSuite: boolean): Finding {
  const isAsBefore = (now: string, then: string): boolean =>
    nothingNewIn({ output: now, root }, { output: then, root: copy }, finding.kind);
  if (run.counts.failed === 0) {
    if (before.outcome !== 'failed' || !isAsBefore(run.output, before.output)) return finding;
    // An old failure that comes before the tests keeps them all from running.
    return { ...finding, outcome: runsSuite && run.counts.passed === 0 ? 'no-tests' : 'failed-before' };
  }
  const then = new Map(failedIn(before).map((test) => [test.id, test]));
  const old = failedIn(run).filter(({ id, file, failure = '', loadError }) => {
    const earlier = then.get(id);
    // The name is not enough for a whole file or program, nor where nothing passes and the copy itself may be at fault.
    const byName = file && before.counts.passed > 0 && !loadError && !earlier?.loadError;
    return earlier && (byName || isAsBefore(failure, earlier.failure ?? ''));
  });
  return withOld(
    finding,
    old.map(({ id }) => id),
  );
}

/** Finds out which failures are there without the change too. Only what failed runs again, in a copy of `base`. */
export async function compare(ran: Ran, repo: Repo, check: Required, base: Mark, facts: GatheredFacts): Promise<Ran> {
  const { run, finding } = ran;
  const jobs = jobsOfLine(check.command, projectAt(repo.root, facts)) ?? [];
  const runsSuite = jobs.some(({ words, script }) => runsTests(words) && !script);
  if (facts.changedSince(base, repo).length === 0)
    return { ...ran, finding: against(ran, repo.root, run, repo.root, runsSuite) };
  const failed = failedIn(run);
  const byFile = failed.length > 0 && failed.every(({ file }) => file);
  // A run keeps its base, so what was found out about a test there stays true.
  const open = runIn(repo, facts);
  const compared =
    open?.start.base.tree === base.tree ? resultsOf(open).filter(({ old, byPawl }) => old && byPawl) : [];
  if (
    byFile &&
    failed.every(({ id, loadError }) => !loadError && compared.some(({ failures }) => failures?.includes(id)))
  )
    return {
      ...ran,
      finding: withOld(
        finding,
        failed.flatMap(({ id }) => (compared.some(({ old }) => old?.includes(id)) ? id : [])),
      ),
    };
  const added = new Set(
    facts.probe.change(base, undefined, repo).files.flatMap(({ path, status }) => (status === 'added' ? path : [])),
  );
  const only = byFile
    ? { files: [...new Set(failed.map(({ file }) => file))].filter((file) => !added.has(file)) }
    : undefined;
  if (only?.files.length === 0) return ran;
  try {
    return await withCopy(repo, base, { env: facts.env, notCode: facts.notCode(repo) }, async (copy) => {
      const before = await copy.runTests({ ...request(check, facts), only });
      if (!/^(passed|failed|no-tests)$/.test(before.outcome)) throw new Error(before.problem);
      return { ...ran, finding: against(ran, repo.root, before, copy.root, runsSuite) };
    });
  } catch (error) {
    return { ...ran, notCompared: messageOf(error) };
  }
}
