import { parseShell } from '../../../lib/shell/syntax';
import type { Ecosystem, Found, Job } from './ecosystem';
import { ECOSYSTEMS } from './ecosystems';
import type { Folder } from './folder';
import { expand, isFit, TASK_NAMES, tasks, taskText } from './tasks';

/** A command that a project wrote down, and that does the whole of one job. */
export interface Stated extends Found {
  readonly job: Job;
  /** Undefined when it does not show whose code it checks. */
  readonly ecosystem: Ecosystem | undefined;
  /** It is a build tool, which does nothing in a folder without its manifest. */
  readonly needsManifest?: boolean;
  /** Lower is plainer: a runner or a `test` script, then another usual name, then anything that runs tests. */
  readonly rank: number;
}

const LAUNCHER =
  /^(\w+=\S* +|(uv|poetry|pdm|pipenv|pipx) run( --(group|extra|with) \S+| --[\w=-]+)* |(bundle|pnpm|npm) exec |(npx|bunx|uvx|php|cross-env) |(pnpm|yarn) (?=vitest|jest|mocha|tsc|eslint)|(\S*\/)?(python[\d.]*|coverage run)( -m)? |\S*(venv\/|node_modules\/\.)bin\/)+/;
const QUICK: readonly (readonly [Job, RegExp, string])[] = [
  ['lint', /^(ruff check|flake8|pylint)\b/, 'python'],
  ['types', /^(mypy|pyright|ty check)\b/, 'python'],
  ['lint', /^(eslint|oxlint|biome (check|lint|ci))\b/, 'node'],
  ['types', /^(vue-)?tsc(?=.* --noEmit)/, 'node'],
  ['lint', /^cargo clippy\b/, 'cargo'],
  ['lint', /^(go vet|golangci-lint run)\b/, 'go'],
  ['lint', /^(bin\/)?(rubocop|standardrb)\b/, 'ruby'],
  ['lint', /^mix credo\b/, 'mix'],
  ['lint', /^deno lint\b/, 'deno'],
];
const PLACEHOLDER = /[<>{}[\]$|`…;]|(^|\s)\.\.\.|path\/to/;
/** Options that pick some tests, run none, or change what the tests expect. */
const NARROWS =
  /^(-[kmtgEpRu]|-run|-short|-bench|-list|-pl|-Dtest|-DskipTests|-Dmaven\.test\.skip|--(filter|grep|tests?|testNamePattern|testPathPatterns?|test-name-pattern|package|project|workspace=.*|lib|doc|bin|only|lf|last-failed|failed|changed|onlyChanged|co|collect-only|no-run|list|help|version|pdb|ignored|shard|update.*|.*-update|bless))(=|$)/;
const VALUED =
  /^(-[jncC]|-timeout|-count|--(features|reporter|test-dir|config(uration)?|jobs|parallel|tb|preset|max-warnings))$/;
const WHOLE = /^(\.|\.\/\.\.\.|(\.\/)?(tests?|spec|src)\/?)$/;
const TASK =
  /^(?:(?:npm|pnpm|yarn|bun|composer)(?: -r)?(?: run(?:-script)?)?|deno task|make(?: -j\d*)?|just) ([\w:.-]+)|^(?:(?:ba)?sh |\.\/|(?=(?:bin|scripts?)\/))([\w./-]+)/;

function isWhole(rest: string, job: Job): boolean {
  const words = rest.split(' ').filter(Boolean);
  if (job !== 'test') return !words.some((word) => /^[^-].*\w\.[a-z]{1,3}$|^(-p|--filter)$/.test(word));
  return words.every((word, at) => {
    const before = words[at - 1] ?? '';
    if (word.startsWith('-')) return !NARROWS.test(word);
    return WHOLE.test(word) || VALUED.test(before) || /^(-e py|-s tests?)$/.test(`${before} ${word}`);
  });
}

const runnerOf = (command: string): Ecosystem | undefined =>
  [...ECOSYSTEMS, tasks].find(({ runner }) => runner.test(command.replace(LAUNCHER, '')));

function classify(folder: Folder, command: string): Omit<Stated, keyof Found> | undefined {
  const bare = command.replace(LAUNCHER, '');
  const named = (name: string | undefined): Ecosystem | undefined => ECOSYSTEMS.find((each) => each.name === name);
  const ecosystem = runnerOf(bare);
  // In prose these are names. As commands they are not on the PATH.
  if (/^(vitest|jest|mocha|ava|unittest|phpunit|pest|eslint|oxlint|tsc)( |$)|^(mypy|pylint)$/.test(command))
    return undefined;
  if (ecosystem) {
    const needsManifest = !/^(python|node|deno|tasks)$/.test(ecosystem.name);
    if (!isWhole(bare.replace(ecosystem.runner, ''), 'test')) return undefined;
    return { job: 'test', ecosystem: ecosystem === tasks ? undefined : ecosystem, needsManifest, rank: 0 };
  }
  const quick = QUICK.find(([, start]) => start.test(bare));
  if (quick) return isWhole(bare, quick[0]) ? { job: quick[0], ecosystem: named(quick[2]), rank: 0 } : undefined;

  const [call, name, file] = TASK.exec(bare) ?? [];
  if (!call || !taskText(folder, bare)) return undefined;
  const usual = (['test', 'lint', 'types'] as const).find((job) => TASK_NAMES[job].includes(name ?? ''));
  const broad =
    /(^|\/)(check|verify|validate|ci)(\.sh)?$/.test(name ?? file ?? '') && expand(folder, bare).some(runnerOf);
  const job = usual ?? (broad || /(^|\/)(run[-_]?)?(all[-_])?tests?(\.\w+)?$/.test(file ?? '') ? 'test' : undefined);
  if (!job || !isWhole(bare.slice(call.length), job)) return undefined;
  const own = named(
    { npm: 'node', pnpm: 'node', yarn: 'node', bun: 'node', composer: 'php', deno: 'deno' }[bare.split(' ')[0] ?? ''],
  );
  const rank = broad ? 3 : /unit/.test(name ?? '') ? 2 : own && TASK_NAMES[job][0] === name ? 0 : 1;
  return { job, ecosystem: own, rank };
}

/** The checks that one line of shell plainly is. A leading `cd` gives their folder. */
export function readCommand(line: string, start: Folder, source: string): Stated[] {
  const text = line
    .replace(/^\s*[$>] /, '')
    .replace(/(^|\s)#.*/, '')
    .trim()
    .replace(/\s+/g, ' ');
  if (text.length > 300 || PLACEHOLDER.test(text) || /(^|[^&])&($|[^&])/.test(text)) return [];
  const [, inside, rest = text] = /^cd ([\w./-]+) && (.*)/.exec(text) ?? [];
  const folder = start.at(inside ?? '.');
  const parts = rest.split(' && ');
  const checks = parts.flatMap((command): Stated[] => {
    const kind = classify(folder, command);
    return kind && isFit(folder, command, kind.job) ? [{ ...kind, command, folder, source }] : [];
  });
  if (checks.length === 0 || parseShell(text).broken) return [];
  // A build before the tests is part of running them. Installing, publishing and the like are not.
  const build = parts.filter((part) => /^(make|\w+( run)? build)$/.test(part)).map((part) => `${part} && `)[0] ?? '';
  return checks.map((each) => (each.job === 'test' ? { ...each, command: build + each.command } : each));
}
