import { join } from 'node:path';
import type { RunEntry } from '../ledger/schema';
import type { Facts } from '../run/facts';

type Read = (path: string) => string | undefined;

/** A script that cannot fail, or npm's own stand-in for one, proves nothing. */
export const provesNothing = (command: string): boolean =>
  command.split(/&&|;/).every((part) => /^\s*(true|:|exit( \d+)?|echo\b.*|)\s*$/.test(part));

export function testScriptIn(manifest: string | undefined): string | undefined {
  try {
    const script: unknown = JSON.parse(manifest ?? '{}').scripts?.test;
    return typeof script === 'string' && !provesNothing(script) ? script.trim() : undefined;
  } catch {
    // A manifest in mid-edit has no test script.
    return undefined;
  }
}

const LOCKFILES = { 'pnpm-lock.yaml': 'pnpm', 'yarn.lock': 'yarn', 'bun.lock': 'bun run', 'bun.lockb': 'bun run' };

const packageManager = (has: (file: string) => boolean): string =>
  Object.entries(LOCKFILES).find(([file]) => has(file))?.[1] ?? 'npm';

/** A manifest, what it must hold, and the test command that follows. */
const MANIFESTS: readonly (readonly [string, RegExp, string])[] = [
  ['Cargo.toml', /^/, 'cargo test'],
  ['go.mod', /^/, 'go test ./...'],
  ['pytest.ini', /^/, 'pytest'],
  ['conftest.py', /^/, 'pytest'],
  ['pyproject.toml', /pytest/, 'pytest'],
  ['setup.cfg', /pytest/, 'pytest'],
  ['requirements-dev.txt', /pytest/, 'pytest'],
  ['requirements.txt', /pytest/, 'pytest'],
  ['tox.ini', /^/, 'tox'],
  ['gradlew', /^/, './gradlew test'],
  ['pom.xml', /^/, 'mvn test'],
  ['mix.exs', /^/, 'mix test'],
  ['Package.swift', /^/, 'swift test'],
  ['Gemfile', /rspec/, 'bundle exec rspec'],
  ['deno.json', /^/, 'deno test'],
  ['Makefile', /^test\s*:/m, 'make test'],
];

function fromManifest(read: Read, has: (file: string) => boolean): string | undefined {
  if (testScriptIn(read('package.json'))) return `${packageManager(has)} test`;
  const command = MANIFESTS.find(([file, holds]) => has(file) && holds.test(read(file) ?? ''))?.[2];
  if (command !== 'pytest') return command;
  return has('uv.lock') ? 'uv run pytest' : has('poetry.lock') ? 'poetry run pytest' : command;
}

/** The project's whole test command: from settings, then from its manifest. */
export function projectTest(facts: Facts, root: string): RunEntry<'started'>['test'] {
  const read: Read = (path) => facts.read(join(root, path));
  const command = facts.settings().testCommand ?? fromManifest(read, (path) => facts.exists(join(root, path)));
  if (command === undefined || provesNothing(command)) return undefined;
  const { key, plain, preceded } = facts.checkLine(command, root, root);
  const script = /^(npm|pnpm|yarn|bun run) test$/.test(key) ? testScriptIn(read('package.json')) : undefined;
  return { check: { command, key, expect: 'pass', plain: plain && !preceded }, ...(script && { script }) };
}
