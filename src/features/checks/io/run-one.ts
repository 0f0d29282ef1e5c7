import { existsSync } from 'node:fs';
import { join, sep } from 'node:path';
import { type Finding, NOT_SET_UP, outputTail, unlessEmpty } from '../../../core/checks/check-record';
import { folderIn } from '../../../core/checks/project-checks';
import { mustPass, type Required } from '../../../core/checks/required';
import { resultsOf, runIn, touchedKey } from '../../../core/checks/results';
import type { Mark, Repo } from '../../../core/run/code';
import { unique } from '../../../lib/list';
import { messageOf } from '../../../lib/problem';
import { fingerprint } from '../../../lib/text/digest';
import { shellWord } from '../../../lib/text/quote';
import type { GatheredFacts } from '../../../system/workspace/gather-facts';
import { deselectsIn, kindOf, runsTests } from '../lines/covers';
import { type Job, jobsOf } from '../lines/jobs';
import { MOST_NAMES, nothingNewIn, withOld } from '../outcome';
import { failedIn, type TestRun } from '../runners/runner';
import { keptFolder } from './kept';
import { withCopy } from './runners/copy';
import { runTests } from './runners/run-tests';

export interface Ran {
  readonly finding: Finding;
  readonly run: TestRun;
  readonly jobs: readonly Job[];
  readonly log: string | undefined;
  /** Why Pawl could not tell whether it failed without the change. */
  readonly notCompared?: string;
}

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
  const only = files[0] ? files : undefined;
  const run = await runTests({ ...request(check, facts), root: repo.root, env, log, only });
  // A file among the tests may be a helper or a sample, which holds none.
  if (run.narrowed && run.outcome === 'no-tests') return runOne(repo, check, facts);
  const jobs = jobsOf(check.command, repo.root, facts);
  const kind = check.named?.kind ?? (run.runners.length > 0 ? 'test' : kindOf(jobs));
  const ended = run.outcome;
  const unfinished = ended === 'timed-out' || ended === 'interrupted' || ended === 'cut-off';
  const outcome = unfinished ? 'unfinished' : kind === 'quick' && ended === 'no-tests' ? 'passed' : ended;
  const cause =
    (unfinished || outcome === 'not-installed') && run.problem?.replace(`\`${request(check, facts).command}\``, 'It');
  const deselecting = Object.entries(env).find(([name, value]) => deselectsIn(run.runners, `${name}=${value}`));
  const failures = failedIn(run).map(({ id }) => id);
  const finding: Finding = {
    name: check.named?.name ?? check.command,
    kind,
    command: check.command,
    keys: [run.narrowed ? touchedKey(check.key) : check.key],
    outcome,
    exit: run.exit,
    byPawl: true,
    tail: outputTail(cause ? `${run.output}\n${cause}` : run.output),
    tests: run.runners.length > 0 ? run.counts : undefined,
    failures: unlessEmpty(failures.slice(0, MOST_NAMES)),
    narrowedBy: kind === 'test' ? deselecting?.[0] : undefined,
    notSetUp: (outcome === 'failed' && NOT_SET_UP.test(run.output)) || undefined,
  };
  return { finding, run, jobs, log };
}

/** The failure, judged against a run of the same check on the code without the change. */
function against({ finding, run, jobs }: Ran, root: string, before: TestRun, copy: string): Finding {
  const isAsBefore = (now: string, then: string): boolean =>
    nothingNewIn(now.replaceAll(root, ''), then.replaceAll(copy, ''), finding.kind);
  if (run.counts.failed === 0) {
    if (before.outcome !== 'failed' || !isAsBefore(run.output, before.output)) return finding;
    const runsSuite = jobs.some((job) => runsTests(job) && !job.script);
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
  return withOld(finding, old);
}

/** Finds out which failures are there without the change too. Only what failed runs again, in a copy of `base`. */
export async function compare(ran: Ran, repo: Repo, check: Required, base: Mark, facts: GatheredFacts): Promise<Ran> {
  if (facts.changedSince(base, repo).length === 0)
    return { ...ran, finding: against(ran, repo.root, ran.run, repo.root) };
  const failed = failedIn(ran.run);
  const files =
    failed.length > 0 && failed.every(({ file }) => file) ? unique(failed.map(({ file }) => file)) : undefined;
  // A run keeps its base, so what was found out about a test there stays true.
  const open = runIn(repo, facts);
  const compared =
    open?.start.base.tree === base.tree ? resultsOf(open).filter(({ old, byPawl }) => old && byPawl) : [];
  const isIn = (list: 'failures' | 'old', id: string): boolean => compared.some((result) => result[list]?.includes(id));
  if (files && failed.every(({ id, loadError }) => !loadError && isIn('failures', id))) {
    const old = failed.filter(({ id }) => isIn('old', id));
    return { ...ran, finding: withOld(ran.finding, old) };
  }
  const added = facts.probe.change(base, undefined, repo).files.filter(({ status }) => status === 'added');
  const only = files?.filter((file) => !added.some(({ path }) => path === file));
  if (only?.length === 0) return ran;
  try {
    return await withCopy(repo, base, { env: facts.env, notCode: facts.notCode(repo) }, async (copy) => {
      const before = await copy.runTests({ ...request(check, facts), only });
      if (!/^(passed|failed|no-tests)$/.test(before.outcome)) throw new Error(before.problem);
      return { ...ran, finding: against(ran, repo.root, before, copy.root) };
    });
  } catch (error) {
    return { ...ran, notCompared: messageOf(error) };
  }
}

/** A line that runs one job of a chain by itself, from the top of the checkout or of a copy. */
function alone({ dir, env, text }: Job, repo: Repo): Required {
  // A package manager finds tools in every folder above, which for a worktree may be the main checkout.
  const above = dir.split(sep).map((_, up) => join('../'.repeat(up), 'node_modules/.bin'));
  const bins = above.filter((path) => existsSync(join(dir, path))).map((path) => `"$PWD"/${path}`);
  const exported = [
    `PATH=${[...bins, '"$PATH"'].join(':')}`,
    ...env.filter((pair) => !pair.includes('$')).map(shellWord),
  ];
  const command = `cd ${shellWord(folderIn(repo, dir))} && export ${exported.join(' ')} && ${text}`;
  return mustPass({ command, key: command }, 'project');
}

/** An old failure ends a chain such as `a && b` early. This runs what came after it, and judges the whole. */
export async function goOn(ran: Ran, repo: Repo, base: Mark, facts: GatheredFacts): Promise<Ran> {
  if (!/^(failed-before|no-tests)$/.test(ran.finding.outcome)) return ran;
  const { jobs } = ran;
  const reached = ran.finding.tests ? jobs.findIndex(runsTests) : 0;
  let { finding, run } = ran;
  for (const job of jobs.slice(Math.max(reached, 0) + 1)) {
    const part = alone(job, repo);
    const first = await runOne(repo, part, facts);
    const next = first.finding.outcome === 'failed' ? await compare(first, repo, part, base, facts) : first;
    const { outcome, tests, tail, failures = [], old = [] } = next.finding;
    if (/^(failed|unfinished|not-installed)$/.test(outcome))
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
