import { parseShell } from '../../../lib/shell/syntax';
import { readMarkdown } from '../../../lib/text/markdown';
import { readYamlValue } from '../../../lib/text/yaml';
import type { Ecosystem, Found, Job } from './ecosystem';
import { ECOSYSTEMS } from './ecosystems';
import { type Folder, fieldsOf, remembered } from './folder';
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
function readCommand(line: string, start: Folder, source: string): Stated[] {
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

const INSTRUCTIONS = ['CLAUDE.md', '.claude/CLAUDE.md', 'AGENTS.md'];
const MAY_NAME_A_CHECK = /test|spec|lint|check|verify|tox|mypy|tsc|clippy|vet|rake|jest|mocha/i;
const MOST_CHARS = 200_000;
/** A wrong match here only passes a command over, and the manifest's is used. */
const WARNS_BEFORE =
  /\b(not|never|avoid|instead of|rather than)\b(?! (forget|skip|commit|finish|push))(?!.*\bwithout\b)|n['’]t (use|run)\b/i;
const WARNS_AFTER =
  /^[\s#:(—-]*(is|are|only|just|does|will|runs|builds)?\b.{0,30}\b(demo|deprecated|broken|not|only|watch)\b/i;
const CLAUSE_END = /[.;,!](?:\s|$)|`/;

/** The commands in the code spans and fences of a folder's instructions, but for those that it warns against. */
export const inInstructions = remembered((folder: Folder): Stated[] =>
  INSTRUCTIONS.flatMap((file) => {
    const text = folder.text(file).slice(0, MOST_CHARS);
    if (!text.includes('`') || !MAY_NAME_A_CHECK.test(text)) return [];
    const { lines, inFence } = readMarkdown(text);
    let here = folder;
    return lines.flatMap((line, at) => {
      const moved = inFence(at + 1) && /^\s*(?:\$ )?cd ([\w./-]+)\s*$/.exec(line)?.[1];
      if (moved) here = here.at(moved).names().length > 0 ? here.at(moved) : here;
      else if (!inFence(at + 1)) here = folder;
      if (line.length > 2000 || !MAY_NAME_A_CHECK.test(line)) return [];
      const read = (code: string): Stated[] => readCommand(code, here, folder.path(file));
      if (inFence(at + 1)) return WARNS_AFTER.test(/\s#.*/.exec(line)?.[0] ?? '') ? [] : read(line);
      return [...line.matchAll(/`([^`]+)`/g)].flatMap(({ 0: span, 1: code = '', index }) => {
        const before = line.slice(0, index).split(CLAUSE_END).at(-1) ?? '';
        const after = line.slice(index + span.length).split(CLAUSE_END);
        const warned = WARNS_BEFORE.test(before) || WARNS_AFTER.test(after[0]?.replace(/\bnot\s*$/, '') ?? '');
        return warned ? [] : read(code);
      });
    });
  }),
);

function inScript(script: string, start: Folder, file: string): Stated[] {
  let here = start;
  const lines = script.replaceAll('\\\n', ' ').split('\n');
  return lines.flatMap((line) => {
    here = here.at(/^\s*cd (\S+)\s*$/.exec(line)?.[1] ?? '.');
    return readCommand(line, here, file);
  });
}

/** The commands that GitHub's workflows or GitLab's pipeline run. */
export const inCi = remembered((root: Folder): Stated[] => {
  const workflows = root
    .at('.github/workflows')
    .names()
    .filter((name) => /\.ya?ml$/.test(name) && !/release|publish|deploy|docs/.test(name));
  return [...workflows.slice(0, 20).map((name) => `.github/workflows/${name}`), '.gitlab-ci.yml'].flatMap((file) => {
    const text = root.text(file);
    if (text.length > MOST_CHARS || !/(run|script):/.test(text) || !MAY_NAME_A_CHECK.test(text)) return [];
    const pipeline = fieldsOf(readYamlValue(text));
    const jobs = Object.values(fieldsOf(pipeline.jobs ?? pipeline)).map(fieldsOf);
    return jobs.flatMap((job) => {
      const defaults = [job, pipeline].map((each) => fieldsOf(fieldsOf(each.defaults).run));
      const steps = [job.steps ?? { run: job.script }].flat().map(fieldsOf);
      return steps.flatMap((step) => {
        const dir = [step, ...defaults].map((each) => each['working-directory']).find(Boolean) ?? '.';
        return inScript([step.run ?? []].flat().join('\n'), root.at(String(dir)), file);
      });
    });
  });
});
