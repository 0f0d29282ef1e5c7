import { type ChildProcess, type SpawnOptions, spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { constants } from 'node:os';
import { delimiter, join } from 'node:path';
import spawn from 'cross-spawn';
import { isFile } from '../files';
import type { Env } from '../plugin/folders';
import { openLog } from './log';
import { withRelease } from './signals';
import { openStreams } from './streams';

const DEFAULT_LIMIT_MS = 30 * 60_000;
const GRACE_MS = 1000;
const MOST_UNREAD_CHARS = 8_000_000;
const WINDOWS = process.platform === 'win32';

export interface RunOptions {
  readonly cwd: string;
  readonly env: Env;
  /** The checkout, whose installed tools a package script would find. */
  readonly root?: string | undefined;
  readonly timeoutMs?: number | undefined;
  readonly signal?: AbortSignal | undefined;
  /** Standard input, which is otherwise empty. */
  readonly input?: string | undefined;
  /** A file for the whole output, which only the user can read. */
  readonly log?: string | undefined;
  /** Sends errors to standard output, which keeps the exact order of the two. */
  readonly oneStream?: boolean | undefined;
  /** How much of the end of the output to return. */
  readonly keepChars?: number | undefined;
  /** Gets the output as it comes. */
  readonly echo?: ((text: string, stream: 'out' | 'err') => void) | undefined;
}

export interface Ran {
  /** 124 after the time limit and 127 for a program that could not start, as in a shell. */
  readonly exit: number;
  readonly ended: 'exited' | 'timed-out' | 'interrupted' | 'not-started';
  /** The end of both streams together. */
  readonly output: string;
  readonly stdout: string;
  readonly ms: number;
}

/** Windows spells it `Path`. */
const pathKeyOf = (env: Env): string => (WINDOWS && Object.keys(env).find((key) => /^path$/i.test(key))) || 'PATH';

export function isOnPath(program: string, env: Env): boolean {
  const endings = WINDOWS ? ['', ...(env.PATHEXT ?? '.EXE;.CMD;.BAT').split(';')] : [''];
  const folders = (env[pathKeyOf(env)] ?? '').split(delimiter).filter(Boolean);
  return folders.some((folder) => endings.some((ending) => isFile(join(folder, program + ending))));
}

function signalGroup(pid: number | undefined, signal: NodeJS.Signals): void {
  if (!pid) return;
  try {
    if (WINDOWS) spawnSync('taskkill', ['/pid', String(pid), '/t', '/f']);
    else process.kill(-pid, signal);
  } catch {
    // Nothing of it is left.
  }
}

function start(command: string | readonly string[], options: SpawnOptions & { env: Env }): ChildProcess {
  const { env } = options;
  if (typeof command !== 'string') return spawn(command[0] ?? '', command.slice(1), options);
  // On Windows the `bash` on the path may be another system's, so only the user's own shell is trusted.
  const bash = WINDOWS ? env.SHELL?.match(/^\w:.*bash\.exe$/i)?.[0] : isOnPath('bash', env) && 'bash';
  return bash ? spawn(bash, ['-o', 'pipefail', '-c', command], options) : spawn(command, { ...options, shell: true });
}

/**
 * Runs a shell line, with `pipefail` where there is bash, or a program and its arguments. Sets `CI`, so that nothing
 * watches or asks. Whatever the program started ends with it.
 */
export async function runProgram(command: string | readonly string[], options: RunOptions): Promise<Ran> {
  const { cwd, env, root, signal, keepChars = 20_000, timeoutMs = DEFAULT_LIMIT_MS } = options;
  const began = Date.now();
  const pathKey = pathKeyOf(env);
  const tools = root ? [...new Set([cwd, root])].map((folder) => join(folder, 'node_modules', '.bin')) : [];
  const path = [env[pathKey], ...tools].filter(Boolean).join(delimiter);
  const log = options.log ? openLog(options.log) : undefined;
  let [output, stdout] = ['', ''];
  let ended: Ran['ended'] = 'exited';
  const kept = (text: string): string => (text.length > 2 * keepChars ? text.slice(-keepChars) : text);
  const onText = (text: string, stream: 'out' | 'err'): void => {
    output = kept(output + text);
    if (stream === 'out') stdout = kept(stdout + text);
    log?.write(text);
    options.echo?.(text, stream);
  };
  // Node keeps in memory whatever a slow pipe has not taken yet.
  const isBehind = (): boolean =>
    !!options.echo && process.stdout.writableLength + process.stderr.writableLength > MOST_UNREAD_CHARS;
  const streams = openStreams(options.input, !!options.oneStream, onText, isBehind);
  const childEnv = { ...env, CI: env.CI || 'true', ...(path && { [pathKey]: path }) };
  let group: number | undefined;
  const stop = (why: Ran['ended']): void => {
    if (!group) return;
    ended = why;
    signalGroup(group, 'SIGTERM');
    timers.push(setTimeout(signalGroup, GRACE_MS, group, 'SIGKILL'));
  };
  // A group of its own does not get the signals that Pawl gets, so they are passed on.
  const interrupt = (): void => stop('interrupted');
  const timers = [setTimeout(stop, Math.min(timeoutMs, 2 ** 31 - 1), 'timed-out')];
  const release = (): void => {
    signalGroup(group, 'SIGKILL');
    for (const timer of timers) clearTimeout(timer);
    signal?.removeEventListener('abort', interrupt);
  };
  const code = await withRelease({ release, interrupt }, () => {
    const child = start(command, { cwd, env: childEnv, stdio: streams.stdio, detached: !WINDOWS, windowsHide: true });
    group = child.pid;
    if (signal?.aborted) interrupt();
    signal?.addEventListener('abort', interrupt);
    return new Promise<number>((resolve) => {
      child.on('error', ({ message }) => {
        ended = 'not-started';
        output += `It could not start: ${existsSync(cwd) ? message : `there is no folder ${cwd}`}`;
        resolve(127);
      });
      child.on('exit', (exit, killedBy) => {
        // Windows may already have given the id to another process.
        if (WINDOWS) group = undefined;
        resolve(exit ?? 128 + (killedBy ? constants.signals[killedBy] : 0));
      });
    });
  }).finally(() => streams.close().finally(log?.close));
  const exit = { exited: code, 'timed-out': 124, interrupted: 130, 'not-started': 127 }[ended];
  return { exit, ended, output: output.slice(-keepChars), stdout: stdout.slice(-keepChars), ms: Date.now() - began };
}
