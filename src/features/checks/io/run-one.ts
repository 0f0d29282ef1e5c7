import { join, relative } from 'node:path';
import { type Finding, NOT_SET_UP, outputTail } from '../../../core/checks/check-record';
import type { Required } from '../../../core/checks/required';
import { resultsOf, touchedKey } from '../../../core/checks/results';
import type { Mark, Repo } from '../../../core/run/code';
import { messageOf } from '../../../lib/problem/errors';
import { fingerprint } from '../../../lib/text/digest';
import { shellWord } from '../../../lib/text/quote';
import type { GatheredFacts } from '../../../system/workspace/gather-facts';
import { folderIn, kindOf, projectAt, runIn } from '../known-checks';
import { deselectsIn, runsTests } from '../lines/covers';
import { type Job, jobsOfLine } from '../lines/jobs';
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
    ...(outcome === 'failed' && NOT_SET_UP.test(run.output) && { notSetUp: true }),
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

/** A line that runs one job of a chain by itself, from the top of the checkout or of a copy. */
function alone({ dir, env, text }: Job, repo: Repo): Required {
  const bins = ['.', relative(dir, repo.root)].map(
    (folder) => `"$PWD"/${shellWord(join(folder, 'node_modules/.bin'))}`,
  );
  const exported = [`PATH=${bins.join(':')}:"$PATH"`, ...env.filter((pair) => !pair.includes('$')).map(shellWord)];
  const command = `cd ${shellWord(folderIn(repo, dir))} && export ${exported.join(' ')} && ${text}`;
  return { command, key: command, expect: 'pass', plain: false, reason: 'project' };
}

/** An old failure ends a chain such as `a && b` early. This runs what came after it, and judges the whole. */
export async function goOn(ran: Ran, repo: Repo, check: Required, base: Mark, facts: GatheredFacts): Promise<Ran> {
  if (!/^(failed-before|no-tests)$/.test(ran.finding.outcome)) return ran;
  const jobs = jobsOfLine(check.command, projectAt(repo.root, facts)) ?? [];
  const reached = ran.finding.tests ? jobs.findIndex(({ words }) => runsTests(words)) : 0;
  let { finding, run } = ran;
  for (const job of jobs.slice(Math.max(reached, 0) + 1)) {
    const part = alone(job, repo);
    const first = await runOne(repo, part, facts);
    const next = first.finding.outcome === 'failed' ? await compare(first, repo, part, base, facts) : first;
    const { outcome, tests, tail, failures = [], old = [] } = next.finding;
    if (outcome === 'failed' || outcome === 'unfinished')
      return { ...next, finding: { ...finding, outcome, tail, failures, old } };
    // The chain may have got this far by itself.
    const seen = new Set(run.tests.map(({ id }) => id));
    if (!tests || outcome === 'no-tests' || seen.has(next.run.tests[0]?.id ?? '')) continue;
    const sum = (status: keyof typeof tests): number => tests[status] + (finding.tests?.[status] ?? 0);
    run = { ...run, tests: [...run.tests, ...next.run.tests] };
    finding = {
      ...finding,
      outcome: 'failed-before',
      tests: { passed: sum('passed'), failed: sum('failed'), skipped: sum('skipped') },
      failures: [...(finding.failures ?? []), ...failures],
      old: [...(finding.old ?? []), ...old],
    };
  }
  return { ...ran, finding, run };
}
