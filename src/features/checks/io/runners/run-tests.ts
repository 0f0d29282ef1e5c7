import { mkdtempSync, realpathSync, rmSync, statSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, join, resolve } from 'node:path';
import { findRepo } from '../../../../system/git/repo';
import { type Ran, type RunOptions, runProgram } from '../../../../system/process/run';
import { withRelease } from '../../../../system/process/signals';
import { readOutput } from '../../runners/read-output';
import { countTests, type Found, type Only, plain, type TestRun, withIds } from '../../runners/results';
import { installHook } from './hook';
import { askedReports, foundReports, type RunnerReport } from './reports';

export interface TestRequest extends Pick<RunOptions, 'env' | 'timeoutMs' | 'signal' | 'log' | 'echo'> {
  /** A shell line, which may reach its runners through any wrapper. */
  readonly command: string;
  /** The checkout or copy. */
  readonly root: string;
  /** Where the command runs: absolute, or from `root`. */
  readonly dir: string;
  readonly only?: Only | undefined;
}

const NOT_INSTALLED =
  /^.*(: (command )?not found$|is not recognized as an internal|^\S*python[\d.]*(\.exe)?: No module named|Missing script:|no such (sub)?command|Failed to spawn|Command "?\S+"? not found|No rule to make target .(test|check)'|\] Error 127$|could not determine executable|npx canceled due to missing).*/m;

type Verdict = Pick<TestRun, 'outcome' | 'problem'>;

function judge(
  command: string,
  ran: Ran,
  reports: readonly RunnerReport[],
  counts: TestRun['counts'],
  known: boolean,
): Verdict {
  const say = (outcome: TestRun['outcome'], text: string): Verdict => ({ outcome, problem: `\`${command}\` ${text}` });
  if (ran.ended === 'interrupted') return say('interrupted', 'was interrupted. Run it again.');
  if (ran.ended === 'timed-out')
    return say(
      'timed-out',
      `was stopped after ${Math.round(ran.ms / 1000)} s. If it watches files or waits for input, use a command that ends. If it is just slow, raise the time limit.`,
    );
  const absent = ran.exit !== 0 && counts.failed === 0 && plain(ran.output).slice(-2000).match(NOT_INSTALLED)?.[0];
  if (absent || (ran.exit === 127 && counts.failed === 0))
    return say(
      'not-installed',
      `needs something that is not installed: ${(absent || ran.output).trim().slice(-200)}. Install it, or correct the command.`,
    );
  // A runner that refuses its settings fails before it writes anything.
  const cut = reports.find(({ whole, missing }) => !whole && !(missing && ran.exit > 0 && ran.exit < 128));
  if (cut)
    return say(
      'cut-off',
      `left an unfinished ${cut.runner} report, so some tests have no result. Look in the output for a crash or a call that exits the process.`,
    );
  if (counts.failed > 0) return { outcome: 'failed' };
  const emptyExit =
    ran.exit === 0 ||
    (reports.length > 0 && reports.every(({ whole }) => whole) && /no test|Ran 0 tests/i.test(ran.output));
  if (known && counts.passed === 0 && emptyExit)
    return say(
      'no-tests',
      `ran no test${counts.skipped ? `: all ${counts.skipped} were skipped` : ''}. Add a test that it finds, or correct the command.`,
    );
  if (ran.exit === 0) return { outcome: 'passed' };
  return say(
    'failed',
    `ended with exit ${ran.exit}${known ? ', though no test failed' : ''}. Its output has the cause.`,
  );
}

/** Runs a check and gives a result for each test. It leaves nothing of its own in the project. */
export async function runTests({ command, dir, only, ...options }: TestRequest): Promise<TestRun> {
  const root = realpathSync(options.root);
  const cwd = resolve(root, dir);
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'pawl-tests-')));
  const remove = (): void => rmSync(folder, { recursive: true, force: true, maxRetries: 3 });
  return withRelease({ release: remove }, async () => {
    const { files = [], tests: named = [] } = only ?? {};
    const wanted = only && {
      files: [...new Set([...files, ...named.map(({ file }) => file)])]
        .filter(Boolean)
        .map((file) => resolve(root, file)),
      names: files.length === 0 && named.every(({ name }) => name) ? named.map(({ name }) => name) : undefined,
    };
    // In a worktree, an editable install still points at the main checkout.
    const repo = findRepo(root);
    const main = repo && repo.root !== repo.main ? [repo.root, repo.main].join(delimiter) : '';
    const env = installHook(folder, { ...(main && { PAWL_REDIRECT: main }), ...options.env }, wanted);
    const log = options.log ?? join(folder, 'log');
    const since = statSync(folder).mtimeMs;
    const ran = await runProgram(command, { ...options, cwd, root, env, log, oneStream: true, keepChars: 200_000 });

    const asked = askedReports(join(folder, 'reports'), root);
    const reports = asked.length > 0 || ran.ended !== 'exited' ? asked : foundReports(cwd, root, log, since);
    const listed = reports.flatMap((report) => report.tests);
    // A runner that could not be asked, such as one in a container, may still show its failures.
    const summary = readOutput(ran.output);
    const unasked = summary?.runners.some((name) => !reports.some(({ runner }) => runner === name));
    const shown =
      summary &&
      (reports.length === 0 || (unasked && ran.exit !== 0 && !listed.some(({ status }) => status === 'failed')))
        ? summary
        : undefined;
    const tests = withIds([
      ...listed,
      ...(shown?.failed ?? []).map((name): Found => ({ file: '', name, status: 'failed' })),
    ]);
    const counts = shown
      ? { ...shown.counts, failed: Math.max(shown.counts.failed, +(shown.outcome === 'failed')) }
      : countTests(tests);
    const runners = [...new Set([...reports.map(({ runner }) => runner), ...(shown?.runners ?? [])])];
    return {
      ...judge(command, ran, reports, counts, runners.length > 0),
      runners,
      tests,
      counts,
      listsAll: reports.length > 0 && !shown,
      narrowed: !!only && reports.length > 0 && reports.every(({ narrowed }) => narrowed),
      exit: ran.exit,
      ms: ran.ms,
      output: ran.output.slice(-20_000),
    };
  });
}
