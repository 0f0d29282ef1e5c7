import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { outputTail } from '../../../core/checks/check-record';
import type { Repo } from '../../../core/run/code';
import { readText } from '../../../system/files';
import { noteOrigin, originOf, uncommittedPaths } from '../../../system/git/worktrees';
import type { Env } from '../../../system/plugin/folders';
import { runProgram } from '../../../system/process/run';

/** The first file of each ecosystem that is present decides how its dependencies are installed. */
const INSTALLERS: readonly Readonly<Record<string, string>>[] = [
  { '.gitmodules': 'git submodule update --init --recursive' },
  {
    'pnpm-lock.yaml': 'pnpm install --frozen-lockfile',
    'yarn.lock': 'yarn install --frozen-lockfile',
    'bun.lock': 'bun install --frozen-lockfile',
    'bun.lockb': 'bun install --frozen-lockfile',
    'package-lock.json': 'npm ci',
    'package.json': 'npm install --no-package-lock',
  },
  {
    'uv.lock': 'uv sync',
    'poetry.lock': 'poetry install',
    // Never into the system's Python.
    'requirements.txt': 'pip install --require-virtualenv -r requirements.txt',
  },
  { 'Cargo.toml': 'cargo fetch' },
  { 'go.mod': 'go mod download' },
  { Gemfile: 'bundle install' },
];

function setUpCommands(root: string, env: Env): string[] {
  const applies = (file: string): boolean => {
    if (file === 'package.json') return /"(\w*[dD]ependencies|workspaces)"/.test(readText(join(root, file)) ?? '');
    return existsSync(join(root, file)) && (file !== 'requirements.txt' || env.VIRTUAL_ENV !== undefined);
  };
  return INSTALLERS.flatMap((table) => Object.entries(table).find(([file]) => applies(file))?.[1] ?? []);
}

export interface Ran {
  readonly command: string;
  readonly exit: number;
  readonly tail: string;
}

export async function runIn(root: string, command: string, env: Env): Promise<Ran> {
  const { exit, output } = await runProgram(command, { cwd: root, root, env });
  return { command, exit, tail: outputTail(output) };
}

/** Installs dependencies by manifest, then runs `test`, and notes what they leave behind. */
export async function prepareWorktree(
  repo: Repo,
  env: Env,
  test: string | undefined,
): Promise<{ setUp: Ran[]; baseline: Ran | undefined }> {
  const before = new Set(uncommittedPaths(repo.root));
  const setUp: Ran[] = [];
  for (const command of setUpCommands(repo.root, env)) setUp.push(await runIn(repo.root, command, env));
  const baseline = test === undefined ? undefined : await runIn(repo.root, test, env);
  const origin = originOf(repo);
  const written = uncommittedPaths(repo.root).filter((path) => !before.has(path));
  if (origin)
    noteOrigin(repo, {
      ...origin,
      byproducts: [...origin.byproducts, { paths: written, at: new Date().toISOString() }],
    });
  return { setUp, baseline };
}
