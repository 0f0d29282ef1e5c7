import { spawnSync } from 'node:child_process';
import { UsageError } from '../../lib/problem/errors';
import type { Env } from '../plugin/folders';

interface GitOptions {
  readonly env?: Env;
  readonly input?: string;
  readonly timeout?: number;
}

export interface GitResult {
  readonly ok: boolean;
  readonly out: string;
  readonly error: string;
}

export function tryGit(cwd: string, args: readonly string[], options: GitOptions = {}): GitResult {
  // Inside a git hook these point at that one repository and its half-made index.
  const { GIT_DIR, GIT_WORK_TREE, GIT_INDEX_FILE, ...inherited } = process.env;
  const { status, stdout, stderr, error } = spawnSync('git', ['-c', 'core.quotePath=false', ...args], {
    cwd,
    env: { ...inherited, GIT_OPTIONAL_LOCKS: '0', ...options.env },
    input: options.input ?? '',
    timeout: options.timeout ?? 20_000,
    maxBuffer: 256 * 1024 * 1024,
    encoding: 'utf8',
  });
  if (error && status === null) throw new UsageError(`git ${args[0]} could not finish in ${cwd}: ${error.message}`);
  return { ok: status === 0, out: stdout, error: stderr.trim() };
}

export function git(cwd: string, args: readonly string[], options: GitOptions = {}): string {
  const { ok, out, error } = tryGit(cwd, args, options);
  if (!ok) throw new UsageError(`git ${args[0]} failed in ${cwd}: ${error || out.trim()}`);
  return out;
}

/** The fields of `-z` output. */
export const fields = (out: string): string[] => out.split('\0').slice(0, -1);
