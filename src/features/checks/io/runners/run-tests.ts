import { existsSync, mkdtempSync, readdirSync, readFileSync, realpathSync, rmSync, statSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { delimiter, dirname, isAbsolute, join, relative, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { globSync } from 'tinyglobby';
import { unique } from '../../../../lib/list';
import { findRepo } from '../../../../system/git/repo';
import { linesOf } from '../../../../system/process/log';
import { type Ran, type RunOptions, runProgram } from '../../../../system/process/run';
import { withRelease } from '../../../../system/process/signals';
import { cargo } from '../../runners/cargo';
import { ctest } from '../../runners/ctest';
import { readJunit } from '../../runners/junit';
import { readOutput } from '../../runners/read-output';
import { countTests, type Found, parsed, plain, type Report, type TestRun, withIds } from '../../runners/runner';
import { readTap } from '../../runners/tap';
import { installHook, RUNNERS } from './hook';
import { testFilesIn } from './ignored';

/** The report of one start of a runner, with files from the root of the checkout. */
interface RunnerReport extends Report {
  readonly runner: string;
  readonly narrowed?: boolean;
  /** It started and wrote nothing. */
  readonly missing?: boolean;
}

/** What the hook writes as a runner starts. `idle`: none of the wanted tests was its own, so it did not run. */
type Note = Pick<RunnerReport, 'runner' | 'narrowed'> & { readonly cwd: string; readonly idle?: boolean };

const JUNIT_FILES = ['*.xml', '**/*{junit,TEST-,est-result,report}*.xml', '**/*{report,result,Result,junit}*/**/*.xml'];
const MAX_JSON_BYTES = 200_000_000;

function goFolder(cwd: string, importPath: string): string {
  const manifest = join(cwd, 'go.mod');
  if (!existsSync(manifest)) return dirname(cwd) === cwd ? importPath : goFolder(dirname(cwd), importPath);
  const module = readFileSync(manifest, 'utf8').match(/^module\s+"?([^\s"]+)/m)?.[1] ?? '';
  return `${importPath}/`.startsWith(`${module}/`) ? join(cwd, importPath.slice(module.length)) : importPath;
}

function placed(report: Report, root: string, absolute: (file: string) => string): Report {
  const [known, url] = [new Map([['', '']]), `${pathToFileURL(root)}/`];
  for (const test of report.tests) {
    if (!known.has(test.file)) {
      const path = absolute(test.file);
      known.set(test.file, isAbsolute(path) ? relative(root, path).replaceAll('\\', '/') || '.' : path);
    }
    test.file = known.get(test.file) ?? '';
    if (test.failure) test.failure = test.failure.replaceAll(url, '').replaceAll(`${root}/`, '');
  }
  return report;
}

/** What the runners wrote because they were asked to. */
function askedReports(folder: string, root: string): RunnerReport[] {
  const notes = readdirSync(folder).filter((name) => name.endsWith('.json'));
  return notes.sort().flatMap((name) => {
    const note = parsed<Note>(readFileSync(join(folder, name), 'utf8'));
    const runner = RUNNERS.find((each) => each.name === note?.runner);
    if (!note || !runner) return [];
    const file = join(folder, name.replace(/json$/, 'report'));
    const size = statSync(file, { throwIfNoEntry: false })?.size;
    if (size === undefined) return [{ ...note, tests: [], whole: !!note.idle, missing: !note.idle }];
    if (runner.isOneValue && size > MAX_JSON_BYTES) return [{ ...note, tests: [], whole: false }];
    const report = runner.read(runner.isOneValue ? [readFileSync(file, 'utf8')] : linesOf(file));
    const absolute = runner.name === 'go' ? goFolder : resolve;
    return [{ ...note, ...placed(report, root, (path) => absolute(note.cwd, path)) }];
  });
}

/** For a runner that could not be asked: JUnit files that it wrote anyway, or results in its output. */
function foundReports(cwd: string, root: string, log: string, since: number): RunnerReport[] {
  const written = globSync(JUNIT_FILES, {
    cwd,
    absolute: true,
    deep: 7,
    ignore: ['**/{node_modules,vendor,src,deps}/**'],
  })
    .filter((file) => statSync(file).mtimeMs >= since && holds(file, /<testsuites?\b/, 20))
    .sort()
    .map((file) => ({ runner: 'JUnit XML', ...placed(readJunit(linesOf(file)), root, (path) => resolve(cwd, path)) }));
  const printed = [
    { runner: 'cargo', sign: /^running \d+ tests?\r?$/, read: cargo.read },
    { runner: 'ctest', sign: /^ *\d+\/\d+ Test +#/, read: ctest.read },
    { runner: 'TAP', sign: /^(TAP version \d+|1\.\.\d+( #.*)?)\r?$/, read: readTap },
  ].flatMap(({ runner, sign, read }) => (!written[0] && holds(log, sign) ? [{ runner, ...read(linesOf(log)) }] : []));
  return [...written, ...printed.filter(({ tests, whole }) => tests[0] || !whole)];
}

function holds(file: string, sign: RegExp, within = Number.POSITIVE_INFINITY): boolean {
  let seen = 0;
  for (const line of linesOf(file)) if (sign.test(line) || ++seen > within) return seen <= within;
  return false;
}

export interface TestRequest extends Pick<RunOptions, 'env' | 'timeoutMs' | 'log'> {
  /** A shell line, which may reach its runners through any wrapper. */
  readonly command: string;
  /** The checkout or copy. */
  readonly root: string;
  /** Where the command runs: absolute, or from `root`. */
  readonly dir: string;
  /** Just these test files, from `root`. A runner may run more. */
  readonly only?: readonly string[] | undefined;
}

const NOT_INSTALLED =
  /^.*(: (command )?not found$|is not recognized as an internal|^\S*python[\d.]*(\.exe)?: No module named|Missing script:|no such (sub)?command|Failed to spawn|Command "?\S+"? not found|No rule to make target .(test|check)'|\] Error 127$|could not determine executable|npx canceled due to missing).*/m;

type Read = Pick<TestRun, 'runners' | 'tests' | 'counts' | 'listsAll'>;
type Verdict = Pick<TestRun, 'outcome' | 'problem'>;

function judge(command: string, ran: Ran, reports: readonly RunnerReport[], { counts, runners }: Read): Verdict {
  const known = runners.length > 0;
  const say = (outcome: TestRun['outcome'], text: string): Verdict => ({ outcome, problem: `\`${command}\` ${text}` });
  if (ran.ended === 'interrupted') return say('interrupted', 'was interrupted. Run it again.');
  const endless =
    'If it watches files or waits for input, use a command that ends. If it is just slow, raise the time limit.';
  if (ran.ended === 'timed-out')
    return say('timed-out', `was stopped after ${Math.round(ran.ms / 1000)} s. ${endless}`);
  const absent = ran.exit !== 0 && counts.failed === 0 && plain(ran.output).slice(-2000).match(NOT_INSTALLED)?.[0];
  if (absent || (ran.exit === 127 && counts.failed === 0)) {
    const what = (absent || ran.output).trim().slice(-200);
    return say('not-installed', `needs something that is not installed: ${what}. Install it, or correct the command.`);
  }
  // A runner that refuses its settings fails before it writes anything.
  const cut = reports.find(({ whole, missing }) => !whole && !(missing && ran.exit > 0 && ran.exit < 128));
  const crash = 'Look in the output for a crash or a call that exits the process.';
  if (cut) return say('cut-off', `left an unfinished ${cut.runner} report, so some tests have no result. ${crash}`);
  if (counts.failed > 0) return { outcome: 'failed' };
  const saysNone = reports.length > 0 && reports.every(({ whole }) => whole) && /no test|Ran 0 tests/i.test(ran.output);
  const skipped = counts.skipped ? `: all ${counts.skipped} were skipped` : '';
  if (known && counts.passed === 0 && (ran.exit === 0 || saysNone))
    return say('no-tests', `ran no test${skipped}. Add a test that it finds, or correct the command.`);
  if (ran.exit === 0) return { outcome: 'passed' };
  const though = known ? ', though no test failed' : '';
  return say('failed', `ended with exit ${ran.exit}${though}. Its output has the cause.`);
}

/** The results in the reports. A runner that could not be asked, such as one in a container, may still print its failures. */
function resultsIn(reports: readonly RunnerReport[], listed: readonly Found[], { output, exit }: Ran): Read {
  const runners = unique(reports.map(({ runner }) => runner));
  const shown = readOutput(output);
  const unasked = shown?.runners.some((name) => !runners.includes(name));
  const unexplained = exit !== 0 && !listed.some(({ status }) => status === 'failed');
  if (!shown || (reports.length > 0 && !(unasked && unexplained)))
    return { runners, tests: withIds(listed), counts: countTests(listed), listsAll: reports.length > 0 };
  return {
    runners: unique([...runners, ...shown.runners]),
    tests: withIds([...listed, ...shown.failed.map((name): Found => ({ file: '', name, status: 'failed' }))]),
    counts: { ...shown.counts, failed: Math.max(shown.counts.failed, +(shown.outcome === 'failed')) },
    listsAll: false,
  };
}

/** Many runners also collect the tests of a worktree that lies inside the checkout. Those are of another branch. */
function inOtherWorktrees(tests: readonly Found[], root: string): Set<string> {
  const repo = findRepo(root);
  const isOther = (file: string): boolean => {
    const home = findRepo(join(root, file));
    return home?.commonDir === repo?.commonDir && home?.root !== repo?.root && !file.startsWith('..');
  };
  const hasWorktrees = repo && existsSync(join(repo.commonDir, 'worktrees'));
  return new Set(hasWorktrees ? unique(tests.map(({ file }) => file)).filter(isOther) : []);
}

/**
 * Runs a check and gives a result for each test. It leaves nothing of its own in the project.
 * `narrowing` names the runners that `only` is for, where it is not for all.
 */
export async function runTests(request: TestRequest, narrowing?: readonly string[]): Promise<TestRun> {
  const { command, dir, only, ...options } = request;
  const root = realpathSync(options.root);
  const cwd = resolve(root, dir);
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'pawl-tests-')));
  const remove = (): void => rmSync(folder, { recursive: true, force: true, maxRetries: 3 });
  return withRelease({ release: remove }, async () => {
    const wanted = only && { files: unique(only.map((file) => resolve(root, file))), runners: narrowing };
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
    const others = inOtherWorktrees(listed, root);
    const own = listed.filter(({ file }) => !others.has(file));
    // Their failure spoils the exit code and ends a chain, so the checkout's own tests run again by themselves.
    if (!only && listed.some(({ file, status }) => status === 'failed' && others.has(file))) {
      const files = [...testFilesIn(root), ...own.flatMap(({ file }) => file || [])];
      const strayed = reports.filter(({ tests }) => tests.some(({ file }) => others.has(file)));
      const runners = strayed.map(({ runner }) => runner);
      return { ...(await runTests({ ...request, only: files }, runners)), narrowed: false };
    }
    const read = resultsIn(reports, own, ran);
    const narrowed = !!only && reports.length > 0 && reports.every((report) => report.narrowed);
    const { exit, ms, output } = ran;
    return { ...judge(command, ran, reports, read), ...read, narrowed, exit, ms, output: output.slice(-20_000) };
  });
}
