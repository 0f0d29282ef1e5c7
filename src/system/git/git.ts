import { isUtf8 } from 'node:buffer';
import { spawnSync } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import { closeSync, existsSync, lstatSync, openSync, rmSync, type Stats, writeSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { UsageError } from '../../lib/problem';
import { readText } from '../files';
import type { Env } from '../plugin/folders';

export interface GitOptions {
  readonly env?: Env;
  readonly input?: string;
  readonly timeout?: number;
  /** Settings for this call alone, as `name=value`. */
  readonly config?: readonly string[];
}

export interface GitResult {
  readonly ok: boolean;
  readonly out: string;
  readonly error: string;
}

// In a name that is not UTF-8, each high byte becomes a lone surrogate, which no real text holds and JSON keeps.
const ESCAPED_BYTE = /([\udc80-\udcff])/u;

function decodeNames(bytes: Buffer): string {
  if (isUtf8(bytes)) return bytes.toString();
  return bytes.toString('latin1').replace(/[^\0]+/g, (field) => {
    const raw = Buffer.from(field, 'latin1');
    if (isUtf8(raw)) return raw.toString();
    return field.replace(/[\x80-\xff]/g, (byte) => String.fromCharCode(0xdc00 + byte.charCodeAt(0)));
  });
}

const encodeNames = (text: string): Buffer =>
  Buffer.concat(
    text.split(ESCAPED_BYTE).map((part, n) => (n % 2 ? Buffer.of(part.charCodeAt(0) - 0xdc00) : Buffer.from(part))),
  );

/** A path that git printed, as `node:fs` needs it. */
export const onDisk = (root: string, path: string): string | Buffer =>
  ESCAPED_BYTE.test(path) ? encodeNames(join(root, path)) : join(root, path);

/** Some tools leave `core.bare` set in a repository that has a checkout. A truly bare one has no index. */
export const isWronglyBare = (root: string): boolean =>
  existsSync(join(root, '.git/index')) && /^\s*bare\s*=\s*true/m.test(readText(join(root, '.git/config')) ?? '');

/** Input goes through a file with no name, because some sandboxes never let a child see the end of a pipe. */
function inputFile(text: string): number {
  const [path, bytes] = [join(tmpdir(), `pawl-input-${randomUUID()}`), encodeNames(text)];
  const file = openSync(path, 'wx+', 0o600);
  rmSync(path);
  for (let at = 0; at < bytes.length; ) at += writeSync(file, bytes, at, bytes.length - at, at);
  return file;
}

export function tryGit(cwd: string, args: readonly string[], options: GitOptions = {}): GitResult {
  // Inside a git hook these point at that one repository and its half-made index.
  const { GIT_DIR, GIT_WORK_TREE, GIT_INDEX_FILE, ...inherited } = process.env;
  const config = ['core.quotePath=false', ...(options.config ?? [])].flatMap((setting) => ['-c', setting]);
  const input = options.input ? inputFile(options.input) : 'ignore';
  const { status, stdout, stderr, error } = spawnSync('git', [...config, ...args], {
    cwd,
    env: { ...inherited, GIT_OPTIONAL_LOCKS: '0', ...options.env },
    stdio: [input, 'pipe', 'pipe'],
    timeout: options.timeout ?? 20_000,
    maxBuffer: 256 * 1024 * 1024,
  });
  if (input !== 'ignore') closeSync(input);
  if (error && status === null) throw new UsageError(`git ${args[0]} could not finish in ${cwd}: ${error.message}`);
  if (status === 128 && !options.env?.GIT_WORK_TREE && isWronglyBare(cwd))
    return tryGit(cwd, args, { ...options, env: { ...options.env, GIT_WORK_TREE: cwd } });
  const out = args.includes('-z') ? decodeNames(stdout) : stdout.toString();
  return { ok: status === 0, out, error: stderr.toString().trim() };
}

export function git(cwd: string, args: readonly string[], options: GitOptions = {}): string {
  const { ok, out, error } = tryGit(cwd, args, options);
  if (!ok) throw new UsageError(`git ${args[0]} failed in ${cwd}: ${error || out.trim()}`);
  return out;
}

/** One line of answer, or nothing where git has none. */
export function askGit(cwd: string, ...args: string[]): string {
  const { ok, out } = tryGit(cwd, args);
  return ok ? out.trim() : '';
}

/** The fields of `-z` output. */
export const fields = (out: string): string[] => out.split('\0').slice(0, -1);

/** A pathspec for exactly this path, whatever characters it has. */
export const literal = (path: string): string => `:(literal)${path}`;

export const withoutPaths = (pathspecs: readonly string[]): string[] => [
  '--',
  ...pathspecs.map((spec) => spec.replace(':(', ':(exclude,')),
];

/** For a path that git printed. Undefined if it is gone or may not be looked at. */
export function statOf(root: string, path: string): Stats | undefined {
  try {
    return lstatSync(onDisk(root, path), { throwIfNoEntry: false });
  } catch {
    return undefined;
  }
}

export const stampOf = (stat: Stats | undefined): string => (stat ? `${stat.ctimeMs} ${stat.size} ${stat.ino}` : '');
