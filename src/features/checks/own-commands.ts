import { dirname, resolve } from 'node:path';
import type { Finding } from '../../core/checks/check-record';
import { folderIn } from '../../core/checks/project-checks';
import { isPass, resultsSoFar } from '../../core/checks/results';
import type { Repo } from '../../core/run/code';
import type { Facts } from '../../core/run/facts';
import { unique } from '../../lib/list';
import { orElse } from '../../lib/problem';
import { pathWithin } from '../../lib/text/paths';
import { shellWord } from '../../lib/text/quote';
import { type Known, knownChecks, standsFor } from './known-checks';
import { chainOf, type Ending, exitOf, isIdle, keepsTotals, type Link } from './lines/chain';
import { covers, kindOf, runsTests, stopsEarly } from './lines/covers';
import { type Job, jobsOfCommand } from './lines/jobs';
import { findingOf, withKnownOld } from './outcome';
import { readOutput } from './runners/read-output';

/** A check within a line that the agent typed. */
interface Typed {
  readonly at: number;
  readonly link: Link;
  readonly jobs: readonly Job[];
  readonly kind: Finding['kind'];
  /** The line that runs it again from the top of the checkout. */
  readonly command: string;
}

interface CheckLine {
  readonly repo: Repo;
  readonly cwd: string;
  readonly links: readonly Link[];
  readonly checks: readonly Typed[];
  /** Other commands in the line may have changed the code before the checks, or after them. */
  readonly changedFirst: boolean;
  readonly thenChanged: boolean;
  /** A commit hook may rewrite files after the checks, which only a look at the code before them would show. */
  readonly thenCommits: boolean;
}

const VIEWS = /^(tail|head|cat|e?grep|wc|ls|pwd|sleep|git (status|log|diff)|pawl (next|status))( |$)/;
const PLAIN_VARIABLE = /^(CI|NO_COLOR|FORCE_COLOR|TERM|PATH|PYTHON\w+|NODE_ENV|RUST_\w+|LANG|TZ)=/;

const textOf = ({ stages: [first] }: Link): string => first?.words.join(' ') ?? '';
const writesNothing = ({ stages }: Link): boolean =>
  stages.every(({ writes }) => writes.every((path) => /^(\/dev\/|\d$)/.test(path)));
const keepsCode = (link: Link): boolean =>
  (isIdle(link) || VIEWS.test(textOf(link)) || /^git (add|commit)\b/.test(textOf(link))) && writesNothing(link);

/** Globs and variables stay as they were typed. */
const retyped = (word: string): string => (/^[\w@%+=:,./*$~-]+$/.test(word) ? word : shellWord(word));

/** The checks in a shell line. Undefined if it has none, or they run outside this repository. */
export function checksInLine(line: string, cwd: string, facts: Facts): CheckLine | undefined {
  const links = chainOf(line, cwd, facts) ?? [];
  const dir = links.findLast((link) => !keepsCode(link))?.dir;
  const repo = dir === undefined ? undefined : facts.repoAt(dir);
  if (dir === undefined || !repo || repo.commonDir !== facts.repo?.commonDir) return undefined;
  const [exported, sourced]: [string[], string[]] = [[], []];
  let known: Known[] | undefined;
  const checks = links.flatMap((link, at): Typed[] => {
    const { words = [], env = [], sets = [] } = link.stages[0] ?? {};
    if (words[0] === 'export') exported.push(...sets.map(({ name, values }) => `${name}=${values[0] ?? ''}`));
    if (/^(source|\.)$/.test(words[0] ?? '') && link.dir)
      sourced.push(`. ${shellWord(resolve(link.dir, words[1] ?? ''))}`);
    if (keepsCode(link) || words.length === 0 || !link.dir || facts.repoAt(link.dir)?.root !== repo.root) return [];
    const jobs = jobsOfCommand({ dir: link.dir, words, env: [...exported, ...env] }, facts);
    const kind = kindOf(jobs, words);
    if (kind !== 'test' && kind !== 'quick') {
      known ??= knownChecks(repo, dir, facts, false);
      if (!known.some((each) => each.jobs.some((job) => covers(jobs, [job], facts)))) return [];
    }
    const folder = folderIn(repo, link.dir);
    const pairs = exported.map((pair) => pair.replace(/=(.*)/s, (_, value) => `=${retyped(value)}`));
    const command = [...pairs, ...env, ...words.map(retyped)].join(' ');
    const before = [...sourced, ...(folder === '.' ? [] : [`cd ${shellWord(folder)}`])];
    return [{ at, link, jobs, kind, command: [...before, command].join(' && ') }];
  });
  const changes = (link: Link, at: number): boolean => !keepsCode(link) && !checks.some((check) => check.at === at);
  const last = checks.at(-1)?.at;
  if (last === undefined) return undefined;
  const lastChange = links.findLastIndex((link, at) => at < last && changes(link, at));
  return {
    repo,
    cwd: dir,
    links,
    checks: checks.filter(({ at }) => at > lastChange),
    changedFirst: lastChange >= 0,
    thenChanged: links.some((link, at) => at > last && changes(link, at)),
    thenCommits: links.slice(last).some((link) => textOf(link).startsWith('git commit')),
  };
}

/** What a check printed. `mine`: no other command's totals are in it. `whole`: its own are not cut off. */
function printedBy({ at, link }: Typed, { links, checks }: CheckLine, output: string, facts: Facts) {
  const [own, ...viewers] = link.stages;
  const tee = viewers[0]?.words[0] === 'tee' && viewers[0].words.length === 2 ? viewers[0].words.slice(1) : [];
  const log = [...(own?.overwrites ?? []), ...tee].find((path) => !/^(\/dev\/|\d$)|[$~]/.test(path));
  const logged = log && orElse(() => facts.read(resolve(link.dir ?? '', log)), undefined);
  // If the check did not run, the file is left from an earlier time.
  const ran = link.joiner === ';' || (link.joiner === '&&' && links.slice(0, at).every(isIdle));
  if (logged !== undefined) return { text: logged, mine: ran, whole: ran };
  const silent = (each: Link): boolean =>
    each.stages.length > 0 && !/^(tail|head|cat) /.test(textOf(each)) && !readOutput(textOf(each));
  const mine =
    checks.filter(({ kind }) => kind === 'test').length === 1 && links.every((each) => each === link || silent(each));
  return { text: output, mine, whole: mine && viewers.every((viewer) => keepsTotals(viewer, output)) };
}

/** In a linked worktree, a Python package that is installed as editable is still the main checkout's. */
function mayTestMainCheckout({ jobs, command }: Typed, repo: Repo, facts: Facts): boolean {
  const { root, main } = repo;
  const mayBePython = (job: Job): boolean =>
    runsTests(job) && (Boolean(job.script) || /^(pytest|python)$/.test(job.words[0] ?? ''));
  if (root === main || !jobs.some(mayBePython)) return false;
  const lines = [command, ...jobs.map(({ text }) => text)].join(' ').replaceAll(`${root}/`, '');
  const named = lines.match(/(?:^|[ '])(?:\.\/)?(\.?venv)\//)?.[1] ?? (/\b(uv|poetry|pdm) run /.test(lines) && '.venv');
  // A link may lead to the main checkout's environment.
  if (named && pathWithin(root, facts.realPath(resolve(root, named)))) return false;
  const above = (path: string): string[] => (path === '.' ? [] : [dirname(path), ...above(dirname(path))]);
  const tests = facts.probe.testFiles(repo).filter((path) => path.endsWith('.py'));
  return unique(tests.flatMap(above)).some((folder) =>
    ['pyproject.toml', 'setup.py', 'setup.cfg'].some((file) => facts.exists(resolve(root, folder, file))),
  );
}

/** How one check ended, where its exit code or its runner's totals leave no doubt. */
function endOf(typed: Typed, kind: Finding['kind'], line: CheckLine, ending: Ending, facts: Facts) {
  const { text, whole, mine } = printedBy(typed, line, ending.output, facts);
  const exit = exitOf(line.links, typed.at, ending);
  const read = kind !== 'quick' && (mine || exit !== undefined) ? readOutput(text) : undefined;
  // Cut output may hold the totals of only the last of several suites.
  const counted = read !== undefined && (read.outcome !== 'no-tests' || typed.link.stages.length === 1);
  // With another PATH, only a runner's own totals show that the program was the real one.
  const replaced = typed.jobs.some(({ env }) => env.some((pair) => pair.startsWith('PATH=')));
  if (exit !== undefined && (counted || exit !== 0 || !replaced)) return { text, ...findingOf(exit, text, counted) };
  if (read?.outcome === 'failed') return { text, ...findingOf(1, text, true) };
  const last = typed.jobs.at(-1);
  const endsWithTests = last !== undefined && runsTests(last) && !last.script;
  return counted && whole && endsWithTests && ending.exit !== undefined
    ? { text, ...findingOf(0, text, true) }
    : undefined;
}

/** The result of each check in a line that can be known, and the commands of the others. */
export function findingsOf(line: CheckLine, ending: Ending, facts: Facts): { findings: Finding[]; unknown: string[] } {
  const { repo } = line;
  const known = knownChecks(repo, line.cwd, facts, true);
  const variable = facts.sessionLog('checks-touched').findLast((entry) => entry.variable)?.variable;
  const [findings, unknown, passedJobs]: [Finding[], string[], Job[]] = [[], [], []];
  for (const typed of line.checks) {
    const { jobs, command } = typed;
    const same = standsFor(jobs, false, known, facts);
    const kind = same.find(({ named }) => named)?.named?.kind ?? typed.kind;
    const end = endOf(typed, kind, line, ending, facts);
    if (!end || mayTestMainCheckout(typed, repo, facts)) {
      unknown.push(command);
      continue;
    }
    const { text, ...shown } = end;
    const leftOut = Boolean(shown.tests?.skipped) || /\d deselected/.test(text);
    // A variable that Pawl does not know may be why tests were left out.
    const isStrange = (pair: string): boolean =>
      !PLAIN_VARIABLE.test(pair) && !known.some((each) => each.jobs.some(({ env }) => env.includes(pair)));
    const trusted = (checks: readonly Known[]) =>
      leftOut && jobs.some(({ env }) => env.some(isStrange)) ? [] : checks;
    const keys = [...trusted(same).map(({ key }) => key), facts.checkLine(command, repo.root, repo.root).key];
    const name = trusted(same).find(({ named }) => named)?.named?.name ?? command;
    const narrowedBy = leftOut ? variable : undefined;
    const earlier = stopsEarly(jobs, text) ? [] : resultsSoFar(facts, repo);
    const finding = withKnownOld({ ...shown, name, kind, command, keys, narrowedBy }, earlier);
    // The command that completes a chain of several stands for that chain.
    if (/^(passed|no-tests)$/.test(finding.outcome) && finding.exit === 0) passedJobs.push(...jobs);
    const proven = finding.outcome === 'failed-before' ? jobs.filter(runsTests) : passedJobs;
    const wider =
      isPass(finding) || finding.outcome === 'no-tests' ? trusted(standsFor(proven, true, known, facts)) : [];
    const added = wider.map(({ key }) => key).filter((key) => !findings.some((each) => each.keys.includes(key)));
    findings.push({ ...finding, keys: unique([...keys, ...added]) });
  }
  return { findings, unknown };
}
