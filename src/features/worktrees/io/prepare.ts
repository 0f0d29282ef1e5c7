import { existsSync, rmSync } from 'node:fs';
import { join, posix } from 'node:path';
import { outputTail } from '../../../core/checks/check-record';
import type { Repo } from '../../../core/run/code';
import type { Facts } from '../../../core/run/facts';
import { entriesOf, type Run } from '../../../core/run/fold';
import { compact, unique } from '../../../lib/list';
import { asData } from '../../../lib/text/excerpt';
import { pathWithin } from '../../../lib/text/paths';
import { readText } from '../../../system/files';
import { exportMark } from '../../../system/git/export';
import { askGit, git, statOf } from '../../../system/git/git';
import { ALL_IS_CODE } from '../../../system/git/status';
import { noteOrigin, originOf, uncommittedPaths } from '../../../system/git/worktrees';
import type { Env } from '../../../system/plugin/folders';
import { runProgram } from '../../../system/process/run';
import { copyInto, ignoredIn } from '../../checks/io/runners/ignored';
import { noteInstalled } from './contents';
import { LAYERED_VENV } from './python-env';

const VENV_PYTHON = process.platform === 'win32' ? 'Scripts/python.exe' : 'bin/python';
const LAYER = 'python -m venv';

/** The first file of each ecosystem that is present decides how its dependencies are installed, `into` which folder. */
const INSTALLERS: readonly { readonly into?: string; readonly by: Readonly<Record<string, string>> }[] = [
  { by: { '.gitmodules': 'git submodule update --init --recursive' } },
  {
    into: 'node_modules',
    by: {
      'pnpm-lock.yaml': 'pnpm install --frozen-lockfile',
      'yarn.lock': 'yarn install --frozen-lockfile',
      'bun.lock': 'bun install --frozen-lockfile',
      'bun.lockb': 'bun install --frozen-lockfile',
      'package-lock.json': 'npm ci',
      'package.json': 'npm install --no-package-lock',
    },
  },
  {
    into: '.venv',
    by: {
      'uv.lock': 'uv sync',
      'poetry.lock': 'poetry install',
      'requirements.txt': LAYER,
      'pyproject.toml': LAYER,
      'setup.py': LAYER,
    },
  },
  { by: { 'Cargo.toml': 'cargo fetch' } },
  { by: { 'go.mod': 'go mod download' } },
  { by: { Gemfile: 'bundle install' } },
];

export interface Ran {
  readonly command: string;
  readonly exit: number;
  readonly tail: string;
  /** It failed, and the packages were copied from the main checkout. */
  readonly copied?: boolean;
}

interface Install {
  readonly dir: string;
  readonly file: string;
  readonly command: string;
  readonly folder: string | undefined;
}

/** The folder of the project that is being worked on, from the top of its checkout. */
export const projectFolder = (facts: Facts, run: Run | undefined): string =>
  (run && entriesOf(run, 'checks-chosen').at(-1)?.from) ??
  ((facts.repo && pathWithin(facts.repo.root, facts.cwd)) || '.');

const upward = (dir: string): string[] => (dir === '.' ? [dir] : [dir, ...upward(posix.dirname(dir))]);

function installsFor({ root, main }: Repo, from: string): Install[] {
  // A check that was chosen in the main checkout names its environment.
  const nameOf = (into: string, dir: string, command: string): string =>
    command === LAYER && !statOf(main, join(dir, into)) && statOf(main, join(dir, 'venv/pyvenv.cfg')) ? 'venv' : into;
  const applies = ({ dir, file }: Install): boolean =>
    file === 'package.json'
      ? /"(\w*[dD]ependencies|workspaces)"/.test(readText(join(root, dir, file)) ?? '')
      : existsSync(join(root, dir, file));
  return INSTALLERS.flatMap(
    ({ into, by }) =>
      Object.entries(by)
        .flatMap(([file, command]) =>
          upward(from).map((dir) => ({
            dir,
            file,
            command,
            folder: into && posix.join(dir, nameOf(into, dir, command)),
          })),
        )
        .find(applies) ?? [],
  );
}

/** The Python of the environment that the user works in. Without one there is none to keep apart from. */
function usersPython(repo: Repo, dir: string, env: Env): string | undefined {
  const inProject = ['.venv', 'venv'].map((name) => join(repo.main, dir, name));
  return [env.VIRTUAL_ENV, ...inProject, env.CONDA_PREFIX]
    .flatMap((folder) => (folder ? ['bin/python', 'Scripts/python.exe'].map((name) => join(folder, name)) : []))
    .find((path) => existsSync(path));
}

async function install(repo: Repo, { dir, file, command, folder = '' }: Install, given: Env): Promise<Ran[]> {
  // With these set, uv, Poetry and pip would install the worktree into the user's environment.
  const { VIRTUAL_ENV, CONDA_PREFIX, UV_PROJECT_ENVIRONMENT, ...rest } = given;
  const own = { ...rest, POETRY_VIRTUALENVS_CREATE: 'true', POETRY_VIRTUALENVS_IN_PROJECT: 'true' };
  const run = async (shown: string, program: string | string[] = shown, env: Env = own): Promise<Ran> => {
    const { exit, output } = await runProgram(program, { cwd: join(repo.root, dir), root: repo.root, env });
    return { command: shown, exit, tail: outputTail(output) };
  };
  if (command !== LAYER) return [await run(command)];
  const python = usersPython(repo, dir, given);
  if (!python) return [];
  const name = posix.basename(folder);
  const made = await run(command, [python, '-c', LAYERED_VENV, repo.root, repo.main, name], given);
  if (made.exit !== 0 || file !== 'requirements.txt') return [made];
  return [made, await run(`${name}/${VENV_PYTHON} -m pip install --require-virtualenv -r requirements.txt`)];
}

/** With no network, the main checkout's Node packages serve. They are copied, since an installer would write through links. */
function copyPackages(repo: Repo, { dir, file, folder = '' }: Install): string[] {
  const listIn = (root: string) => readText(join(root, dir, file));
  if (!folder.endsWith('node_modules') || !statOf(repo.main, folder) || listIn(repo.root) !== listIn(repo.main))
    return [];
  const nested = ignoredIn({ ...repo, root: repo.main }).flatMap(({ path }) =>
    path.endsWith('/node_modules') ? path : [],
  );
  const folders = unique([folder, ...nested]).filter((path) => statOf(repo.root, posix.dirname(path)));
  // A link in place of the folder would lead back to the user's.
  const real = folders.filter((path) => statOf(repo.main, path)?.isDirectory());
  for (const path of real) copyInto(repo.root, repo.main, path);
  return real;
}

/** Installs the dependencies of the project in `from`. A folder of packages that is there already is left alone. */
export async function prepareWorktree(repo: Repo, from: string, env: Env): Promise<Ran[]> {
  const before = new Set(uncommittedPaths(repo.root));
  const setUp: Ran[] = [];
  for (const each of installsFor(repo, from)) {
    if (each.folder && statOf(repo.root, each.folder)) continue;
    const ran = await install(repo, each, env);
    const copied = ran.some(({ exit }) => exit !== 0) ? copyPackages(repo, each) : [];
    setUp.push(...ran.map((step) => (copied.length > 0 ? { ...step, copied: true } : step)));
    for (const folder of unique(compact([each.folder, ...copied]))) noteInstalled(repo, folder);
  }
  noteByproducts(
    repo,
    uncommittedPaths(repo.root).filter((path) => !before.has(path)),
  );
  return setUp;
}

export function noteByproducts(repo: Repo, paths: readonly string[]): void {
  const origin = originOf(repo);
  if (origin && paths.length > 0)
    noteOrigin(repo, { ...origin, byproducts: [...origin.byproducts, { paths, at: new Date().toISOString() }] });
}

/** Whether the submodules of `work` had every commit that is needed, which saves cloning them. */
function borrowSubmodules(checkout: Repo, work: Repo): boolean {
  const paths = git(checkout.root, ['ls-files', '-z', '--stage']).match(/(?<=(^|\0)160000 \w+ 0\t)[^\0]+/g) ?? [];
  const [head = '', tree = ''] = askGit(checkout.root, 'rev-parse', 'HEAD', 'HEAD^{tree}').split('\n');
  if (exportMark(work, { head, tree, dirty: {} }, checkout.root, ALL_IS_CODE, paths).length === 0) return true;
  for (const path of paths) rmSync(join(checkout.root, path), { recursive: true, force: true });
  return false;
}

/** A scratch checkout borrows the packages of `work`, unless the merge changed which ones are needed. */
export async function setUpMerge(checkout: Repo, work: Repo, from: string, env: Env): Promise<Ran[]> {
  const setUp: Ran[] = [];
  for (const each of installsFor(checkout, from)) {
    const [mine, theirs] = [checkout, work].map(({ root }) =>
      askGit(root, 'rev-parse', `HEAD:./${posix.join(each.dir, each.file)}`),
    );
    // Poetry keeps an environment for each folder, outside it.
    const isMissing = each.file === 'poetry.lock' && !statOf(checkout.root, each.folder ?? '');
    if (each.file === '.gitmodules' ? borrowSubmodules(checkout, work) : mine === theirs && !isMissing) continue;
    // Only links into the user's packages are here, and an installer would write through them.
    if (each.folder) rmSync(join(checkout.root, each.folder), { recursive: true, force: true });
    setUp.push(...(await install(checkout, each, env)));
  }
  return setUp;
}

export const failedSetUp = (setUp: readonly Ran[]): string[] =>
  setUp.flatMap(({ command, exit, tail, copied }) => {
    if (copied) return `\`${command}\` failed, so the main checkout's packages were copied. Go on.`;
    return exit === 0
      ? []
      : `The set-up fails (\`${command}\`, exit ${exit}). That matters only if a check needs it.\n${asData(tail, 600)}`;
  });
