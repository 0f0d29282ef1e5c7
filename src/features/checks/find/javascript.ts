import { type Ecosystem, type Found, found, type Job } from './ecosystem';
import { type Folder, fieldsOf } from './folder';
import { expand, task } from './tasks';

const CODE = /\.([cm]?[jt]sx?|vue|svelte|astro)$/;
const LOCKFILES = {
  pnpm: /^pnpm-(lock|workspace)\.yaml$/,
  yarn: /^yarn\.lock$/,
  bun: /^bun\.lockb?$/,
  npm: /^package-lock\.json$/,
};
const EVERY_MEMBER = /\b(turbo|nx|lerna|workspaces|moon)\b|\s(-r|-ws|--recursive|--filter[= ]['"]?\*['"]?)(\s|$)/;

function manager(folder: Folder): string {
  for (const each of folder.upward()) {
    const named = /^(npm|pnpm|yarn|bun)@/.exec(String(each.json('package.json').packageManager))?.[1];
    const name = named ?? Object.entries(LOCKFILES).find(([, file]) => each.find(file))?.[0];
    if (name) return name;
  }
  return 'npm';
}

const isWorkspace = (folder: Folder): boolean =>
  Boolean(/^packages:/m.test(folder.text('pnpm-workspace.yaml')) || folder.json('package.json').workspaces);

function script(folder: Folder, job: Job): Found | undefined {
  const own = manager(folder);
  const check = task(folder, 'package.json', `${own} run`, job);
  if (!check) return undefined;
  // npm can run another manager's script once the packages are there, unless the script calls that manager.
  const swap =
    folder.has('node_modules') &&
    !folder.onPath(own) &&
    !expand(folder, check.command).some((part, at) => at > 0 && part.includes(own));
  const command = swap ? check.command.replace(own, 'npm') : check.command;
  return { ...check, command: command.replace(/^(npm|pnpm|yarn) run test$/, '$1 test') };
}

function membersTest(folder: Folder): Found | undefined {
  if (!isWorkspace(folder)) return undefined;
  const members = folder.children().flatMap((each) => [each, ...each.children()]);
  const classic = !folder.has('.yarnrc.yml');
  const command = {
    pnpm: 'pnpm -r test',
    bun: "bun run --filter '*' test",
    yarn: classic ? undefined : 'yarn workspaces foreach -A run test',
  }[manager(folder)];
  const some = members.some((each) => fieldsOf(each.json('package.json').scripts).test && script(each, 'test'));
  return found(folder, some && 'package.json', command ?? 'npm test --workspaces --if-present');
}

/** With no script that ends by itself, the runner that the project depends on. */
function bareRunner(folder: Folder): Found | undefined {
  const { devDependencies, dependencies } = folder.json('package.json');
  const runner = ['vitest', 'jest', 'mocha', 'ava'].find(
    (name) => name in { ...fieldsOf(devDependencies), ...fieldsOf(dependencies) },
  );
  const command = runner
    ? `npx --no-install ${runner.replace('vitest', 'vitest run')}`
    : manager(folder) === 'bun' && 'bun test';
  const check =
    command &&
    folder.count(/\.(test|spec)\.[cm]?[jt]sx?$|^(tests?|__tests__)\/$/) > 0 &&
    found(folder, 'package.json', command);
  return check ? { ...check, guess: true } : undefined;
}

export const node: Ecosystem = {
  name: 'node',
  manifest: /^package\.json$/,
  code: CODE,
  runner: /^(vitest( run)?|jest|mocha|ava|bun test|(node|tsx) --test)(?= |$)/,
  owner(folder) {
    // A package with a lockfile of its own is no member.
    if (Object.values(LOCKFILES).some(folder.find)) return undefined;
    const root = folder.upward().find(isWorkspace);
    const whole = root && node.test(root, 'package.json');
    const covers =
      whole && (!script(folder, 'test') || expand(root, whole.command).some((part) => EVERY_MEMBER.test(part)));
    return covers ? root : undefined;
  },
  test: (folder) => script(folder, 'test') ?? membersTest(folder) ?? bareRunner(folder),
  lint: (folder) => script(folder, 'lint'),
  types: (folder) => script(folder, 'types'),
};

export const deno: Ecosystem = {
  name: 'deno',
  manifest: /^deno\.jsonc?$/,
  code: CODE,
  runner: /^deno test\b/,
  owner: (folder) => folder.upward().find((each) => each.json(each.find(deno.manifest) ?? '-').workspace),
  // Beside a package.json with tests, deno.json is there for publishing or for a second runtime.
  test: (folder, file) =>
    script(folder, 'test')
      ? undefined
      : (task(folder, file, 'deno task', 'test') ?? found(folder, file, 'deno test -A')),
  lint: (folder) => task(folder, folder.find(deno.manifest), 'deno task', 'lint'),
};
