import { extname, join, relative, resolve, sep } from 'node:path';
import { looksLikeTests } from '../../../core/checks/required';
import type { CheckResult } from '../../../core/checks/results';
import type { Facts } from '../../../core/run/facts';
import { isOption, names } from '../../../lib/shell/options';
import { isTestFile } from '../runners/test-files';
import type { Job } from './jobs';

const QUICK =
  /^((npm|pnpm|yarn|bun|make|just)( run)? (lint|type-?check|check|build|e2e)\b|(tsc|eslint|mypy|pyright|flake8|golangci-lint|rubocop|(ruff|biome) check|go (vet|build)|cargo (clippy|check|build))( |$))/;

export const runsTests = ({ words }: Pick<Job, 'words'>): boolean => looksLikeTests(words.join(' '));

export function kindOf(jobs: readonly Job[], typed: readonly string[] = []): CheckResult['kind'] {
  const commands = [{ words: typed }, ...jobs];
  if (commands.some(runsTests)) return 'test';
  if (commands.some(({ words }) => QUICK.test(words.join(' ')))) return 'quick';
  const searches = jobs.every(({ words }) => /^(e?grep|rg|test|\[|diff|cmp|ls|find|cat|git)$/.test(words[0] ?? ''));
  return jobs.length > 0 && searches ? 'search' : 'other';
}

/** Options that change how much a runner says, how long it waits or how soon it gives up, and never which tests run. */
const HARMLESS =
  /^(-[qvxsV]+|-r[a-zA-Z]+|--?(run$|quiet|verbose|silent|no-header|exitfirst|bail|no-fail-fast|failfast|nocapture|show-output|output-on-failure|no-colou?r|ci|runInBand|locked|offline|watch=false|watchAll=false)|--?(tb|colou?r|maxfail|durations|(test-)?reporter|(test-?)?timeout|count|j|parallel|test-threads)(=.*|\d*))$/i;
const WIDENS = /^--?(workspace|all|all-features|race|cover|coverage|cov|cov-report)(=|$)/;
const FILTERS =
  /^(-[kmtgpRE]|-run|-skip|--(grep|test-name-pattern|test-skip-pattern|testNamePattern|filter|deselect|ignore|exclude|package|test|lib|only|test-only))(=|$)/;
const VALUED =
  names(`-k -m -t -g -p -R -E -j -run -skip -timeout -count --grep --test-name-pattern --testNamePattern --filter
  --deselect --ignore --exclude --package --tb --reporter --test-reporter --timeout --maxfail --test-dir --parallel`);

interface Selection {
  /** The program with its subcommand, and the folder that it runs in. */
  readonly runner: string;
  readonly options: readonly string[];
  readonly paths: readonly string[];
}

function selectionOf({ dir, words }: Job): Selection {
  const [, runner = ''] =
    words.join(' ').match(/^(python -m \w+|(?:go|cargo|deno|bun|dotnet|mix|npm|pnpm|yarn|make) [\w:-]+|\S+)/) ?? [];
  const args = words.slice(runner.split(' ').length).filter((word) => word !== '--');
  if (/^vitest run\b|^python -m unittest discover$/.test(words.join(' '))) args.shift();
  const [options, operands]: [string[], string[]] = [[], []];
  for (let at = 0; at < args.length; at++) {
    const word = args[at] ?? '';
    (isOption(word) ? options : operands).push(VALUED.has(word) ? `${word}=${args[++at]}` : word);
  }
  // A Go package is one folder, without those below it.
  const packages = (operands.length > 0 ? operands : ['.']).map((each) => `${each}/*.go`.replace(/\.{3}\/\*\.go$/, ''));
  const paths = (runner.startsWith('go ') ? packages : operands).map((path) => resolve(dir, path));
  return {
    runner: `${runner} in ${dir}`,
    options: options.filter((option) => !HARMLESS.test(option) || option === '-run' || option === '-count=0'),
    paths: paths.includes(dir) ? [] : paths,
  };
}

/** By runner: a variable that holds its options, with one among them that leaves tests out. */
const DESELECTING: Readonly<Record<string, RegExp>> = {
  pytest: /^PYTEST_ADDOPTS=(.*[\s"'])?(-[km]|--(deselect|ignore|lf|last-failed|co\b|collect-only))/s,
  go: /^GOFLAGS=(.*[\s"'])?-(run|skip|short)\b/s,
  'node:test': /^NODE_OPTIONS=.*--test-(only|name-pattern|skip-pattern|shard)/s,
  mocha: /^MOCHA_OPTIONS=(.*[\s"'])?(-[gf]|--(f?grep|ignore|exclude))/s,
};

/** Whether a `NAME=value` pair makes one of these runners leave tests out, or any runner if none is known. */
export const deselectsIn = (runners: readonly string[], pair: string): boolean =>
  (runners.length > 0 ? runners : Object.keys(DESELECTING)).some((runner) => DESELECTING[runner]?.test(pair));

export const deselects = (pair: string): boolean => deselectsIn([], pair);

/** Whether a job names the tests that it runs, or filters them. */
export function selectsTests(job: Job): boolean {
  const { options, paths } = selectionOf(job);
  return paths.length > 0 || options.some((option) => FILTERS.test(option)) || job.env.some(deselects);
}

const BAILS = /^(-[bf]|-[qvs]*x[qvs]*|--?(exitfirst|maxfail|bail|fail-?fast|stop-on-failure)(=.*)?)$/;

/** Whether a failure may have kept some of these jobs from running in whole. */
export const stopsEarly = (jobs: readonly Job[], output: string): boolean =>
  /stopping after \d+ fail/.test(output) ||
  jobs.slice(0, -1).some(runsTests) ||
  jobs.some(({ words }) =>
    words[0] === 'cargo' ? !words.includes('--no-fail-fast') : words.some((word) => BAILS.test(word)),
  );

const under = (path: string, folder: string): boolean =>
  path === folder || path.startsWith(folder + sep) || path.startsWith(`${folder}::`);

/** Whether `ran` runs everything that `wanted` would. */
function coversJob(ran: Job, wanted: Job, facts: Facts): boolean {
  const [a, b] = [selectionOf(ran), selectionOf(wanted)];
  if (a.runner !== b.runner || ran.script !== wanted.script) return false;
  const sameSetting =
    wanted.env.every((pair) => ran.env.includes(pair) || /^(CI|NO_COLOR|FORCE_COLOR|TERM)=/.test(pair)) &&
    ran.env.every(
      (pair) =>
        wanted.env.includes(pair) ||
        !(deselects(pair) || /^\w*(SKIP|ONLY|FILTER|GREP|EXCLUDE)\w*=|^TESTS?=/.test(pair)),
    );
  const isTests = runsTests(wanted);
  const sameOptions =
    a.options.every((option) => b.options.includes(option) || WIDENS.test(option)) &&
    b.options.every((option) => a.options.includes(option) || (isTests && FILTERS.test(option)));
  if (!sameSetting || !sameOptions) return false;
  if (`${a.paths}` === `${b.paths}`) return true;
  if (!isTests) return false;
  const reached = (path: string): boolean => a.paths.length === 0 || a.paths.some((own) => under(path, own));
  // A suite does not collect a file that is absent, or is not named like a test.
  const collected = (path: string): boolean =>
    /^(cargo|python) /.test(b.runner) ||
    path.includes('*') ||
    (facts.exists(path) && (!extname(path) || isTestFile(relative(wanted.dir, path))));
  if (b.paths.length > 0) return b.paths.every((path) => reached(path) && collected(path.replace(/::.*/, '')));
  const repo = facts.repoAt(wanted.dir);
  const tests = repo ? facts.probe.testFiles(repo).map((path) => join(repo.root, path)) : [];
  const all = tests.filter((path) => under(path, wanted.dir));
  return all.length > 0 && all.every(reached);
}

export const covers = (ran: readonly Job[], wanted: readonly Job[], facts: Facts): boolean =>
  wanted.length > 0 && wanted.every((job) => ran.some((each) => coversJob(each, job, facts)));
