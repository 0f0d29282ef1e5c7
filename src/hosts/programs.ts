import { join } from 'node:path';
import spawn from 'cross-spawn';
import { UsageError } from '../lib/problem';
import type { Env } from '../system/plugin/folders';
import type { HostSetUp } from './set-up';

/** Undefined where the program is not on the PATH. On Windows it may be a `.cmd` file, which Node alone cannot start. */
export function runProgram(env: Env, program: string, args: readonly string[]) {
  const { status, stdout, stderr, error } = spawn.sync(program, [...args], {
    env,
    stdio: ['ignore', 'pipe', 'pipe'],
    encoding: 'utf8',
    timeout: 120_000,
  });
  return error && 'code' in error && error.code === 'ENOENT'
    ? undefined
    : { ok: status === 0, out: stdout ?? '', why: error?.message ?? (stderr || stdout).trim() };
}

/** Gives a payload to the hook of the copy of Pawl in `folder`, as a host would. */
export const tryHook = (folder: string, host: string, payload: object, env: Env): { stdout: string; stderr: string } =>
  spawn.sync(process.execPath, [join(folder, 'hooks/run.cjs'), host], {
    env,
    input: JSON.stringify(payload),
    encoding: 'utf8',
    timeout: 30_000,
  });

export const versionIn = (text = ''): string | undefined => text.match(/\d+\.\d+(\.\d+)?/)?.[0];

export function isOlder(version: string, oldest: string): boolean {
  const padded = (text: string): string => text.replace(/\d+/g, (part) => part.padStart(9, '0'));
  return padded(version) < padded(oldest);
}

/** The host's version, where it has one that can be compared. Throws if that is too old. */
export function supportedVersion({ oldest }: HostSetUp, env: Env): string | undefined {
  const version = oldest && versionIn(runProgram(env, oldest.program, ['--version'])?.out);
  if (oldest && version && isOlder(version, oldest.version))
    throw new UsageError(`\`${oldest.program}\` is ${version}, and Pawl needs ${oldest.version} or later. Update it.`);
  return version;
}
