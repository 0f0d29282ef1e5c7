import { type Ecosystem, type Found, found, type Job, provesNothing } from './ecosystem';
import { type Folder, fieldsOf } from './folder';

const MAKEFILE = /^(GNUm|[Mm])akefile$/;
const JUSTFILE = /^\.?justfile$/i;
const SCRIPT_RUNNER =
  /^(?:(?:npm|pnpm|yarn|bun|composer) run(?:-script)?|npm(?= test)|pnpm|yarn|bun(?! test)|composer|deno task|node --run|run-[sp]|npm-run-all)(?: -[\w-]+)* ([\w:.-]+)/;
const MOST_CALLS = 40;

export const TASK_NAMES: Readonly<Record<Job, readonly string[]>> = {
  test: 'test tests test:run test:ci test-ci test:once test:all test-all test:unit test-unit unit spec'.split(' '),
  lint: 'lint lint:check lint:ci lint:all check:lint test:lint eslint'.split(' '),
  types: 'typecheck type-check typecheck:all check-types check:types types:check test:types lint:types mypy'.split(' '),
};

/** A target's recipe, after a call for each target that it depends on. */
function recipe(folder: Folder, program: string, target: string): string | undefined {
  const text = folder.text(folder.find(program === 'make' ? MAKEFILE : JUSTFILE) ?? '-');
  const head = `^@?(?:[\\w-]+ )*${target}(?: +[^:\\n]*)?::?(?!=)(.*)((?:\\n(?:[\\t #].*|if.*|else|endif|$))*)`;
  const [, needs, lines] = new RegExp(head, 'm').exec(text) ?? [];
  const calls = needs?.replace(/#.*/, '').match(/[\w-]+/g) ?? [];
  return lines?.replace(/^[ \t]*(#.*|[@-]+)/gm, '').concat(...calls.map((each) => `\n${program} ${each}`));
}

/** The text of the script or target that a command names. Null if the project has none of that name. */
export function taskText(folder: Folder, command: string): string | null | undefined {
  const [, program, target] = /^(make|just)(?: -[\w-]+)* ([\w:-]+)/.exec(command) ?? [];
  if (program && target) return recipe(folder, program, target) ?? null;
  const file = /^(?:(?:ba)?sh |\.\/|(?=(?:bin|scripts?)\/))([\w./-]+)/.exec(command)?.[1];
  if (file) return /\b(gradlew|mvnw)$/.test(file) ? undefined : folder.text(file).replace(/^[ \t]*#.*/gm, '') || null;
  const name = SCRIPT_RUNNER.exec(command)?.[1];
  if (!name) return undefined;
  const scripts = command.startsWith('deno')
    ? folder.json(folder.has('deno.json') ?? 'deno.jsonc').tasks
    : folder.json(command.startsWith('composer') ? 'composer.json' : 'package.json').scripts;
  const script = fieldsOf(scripts)[name];
  const lines = [fieldsOf(script).command ?? script].flat().filter((line) => typeof line === 'string');
  return lines.join('\n') || null;
}

/** The command and all that it calls, as far as the project's scripts show. */
export function expand(folder: Folder, command: string): string[] {
  const seen = new Set([command]);
  let calls = 0;
  for (const each of seen) {
    const text = calls < MOST_CALLS ? taskText(folder, each) : undefined;
    if (text) calls++;
    for (const part of text?.split(/&&|\|\||[;\n]/) ?? []) seen.add(part.trim().replace(/^(\w+=\S* +)+/, ''));
  }
  return [...seen];
}

const WATCHES = /\s--watch(All)?(?![\w-]|[= ]false)|\b(vitest (watch|dev)|nodemon|cargo[ -]watch|ptw)\b|\s--ui\b/;
const REWRITES =
  /\s--(fix|write|apply|auto-?correct)(?![\w-]*(dry-run|=false))|\b(prettier|gofmt|goimports|gofumpt)\b.* -\w?w\b|\brubocop\b.* -[aA]\b|\bpre-commit run|\bprek\b|^(?!.*(--check|--diff|--dry-run|install)).*\b(black|isort|ruff format|(cargo|deno|go|dprint) fmt|mix format|cs-fixer fix|phpcbf)( |$)/;

/** Whether it ends by itself and, for a quick check, leaves the files alone. */
export const isFit = (folder: Folder, command: string, job: Job): boolean =>
  !expand(folder, command).some((part) => WATCHES.test(part) || (job !== 'test' && REWRITES.test(part)));

/** The first script with a usual name for the job that is fit to be a check. */
export function task(folder: Folder, file: string | undefined, run: string, job: Job): Found | undefined {
  const name = TASK_NAMES[job].find(
    (each) =>
      file &&
      !provesNothing(taskText(folder, `${run} ${each}`)?.replace(/\n/g, ';') ?? '') &&
      isFit(folder, `${run} ${each}`, job),
  );
  return found(folder, name && file, `${run} ${name}`);
}

export const recipeFor = (folder: Folder, job: Job): Found | undefined =>
  task(folder, folder.find(MAKEFILE), 'make', job) ?? task(folder, folder.find(JUSTFILE), 'just', job);

/** A project that only a task runner, a script, its instructions or its CI describes. */
export const tasks: Ecosystem = {
  name: 'tasks',
  manifest: /^((GNU)?makefile(\.am)?|\.?justfile|Taskfile\.ya?ml|(CLAUDE|AGENTS)\.md|\.github\/|\.gitlab-ci\.yml)$/i,
  code: /$^/,
  runner: /^(bats|prove|busted)\b/,
  test(folder) {
    const script = folder.has('script/test', 'scripts/test', 'scripts/test.sh', 'run-tests.sh', 'run_tests.sh');
    const taskfile = folder.find(/^Taskfile\.ya?ml$/i);
    const configure = folder.has('Makefile') ? '' : 'autoreconf -i && ./configure && ';
    return (
      recipeFor(folder, 'test') ??
      found(folder, taskfile && /^ {2}test:/m.test(folder.text(taskfile)) && taskfile, 'task test') ??
      found(folder, script && folder.text(script) && script, `./${script}`) ??
      found(folder, recipe(folder, 'make', 'check') && folder.find(MAKEFILE), 'make check') ??
      found(folder, folder.has('Makefile.am'), `${configure}make check`)
    );
  },
};
