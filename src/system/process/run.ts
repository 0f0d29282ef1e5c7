import { type ChildProcess, type SpawnOptions, spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { constants } from 'node:os';
import { delimiter, join } from 'node:path';
import spawn from 'cross-spawn';
import type { Env } from '../plugin/folders';
import { openLog } from './log';
import { openStreams } from './streams';

const DEFAULT_LIMIT_MS = 30 * 60_000;
const GRACE_MS = 1000;
export const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;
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
  return folders.some((folder) => endings.some((ending) => existsSync(join(folder, program + ending))));
}

function signalGroup({ pid }: ChildProcess, signal: NodeJS.Signals): void {
  if (!pid) return;
  try {
    if (WINDOWS) spawnSync('taskkill', ['/pid', String(pid), '/t', '/f']);
    else process.kill(-pid, signal);
  } catch {
    // Nothing of it is left.
  }
}

const running = new Map<ChildProcess, () => void>();
const killAll = (): void => {
  for (const child of running.keys()) signalGroup(child, 'SIGKILL');
};

/** A group of its own does not get the signals that Pawl gets, so they are passed on. */
function onSignal(signal: NodeJS.Signals): void {
  if (process.listenerCount(signal) === 1) process.exit(128 + constants.signals[signal]);
  for (const interrupt of running.values()) interrupt();
}

function listen(method: 'prependListener' | 'off'): void {
  for (const signal of SIGNALS) process[method](signal, onSignal);
  process[method]('exit', killAll);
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
export function runProgram(command: string | readonly string[], options: RunOptions): Promise<Ran> {
  const { cwd, env, root, signal, keepChars = 20_000, timeoutMs = DEFAULT_LIMIT_MS } = options;
  const began = Date.now();
  const pathKey = pathKeyOf(env);
  const tools = root ? [...new Set([cwd, root])].map((folder) => join(folder, 'node_modules', '.bin')) : [];
  const path = [env[pathKey], ...tools].filter(Boolean).join(delimiter);
  const log = options.log ? openLog(options.log) : undefined;
  let [output, stdout] = ['', ''];
  let ended: Ran['ended'] = 'exited';
  const kept = (text: string): string => (text.length > 2 * keepChars ? text.slice(-keepChars) : text);
  const streams = openStreams(options.input, !!options.oneStream, (text, stream) => {
    output = kept(output + text);
    if (stream === 'out') stdout = kept(stdout + text);
    log?.write(text);
    options.echo?.(text, stream);
  });
  const childEnv = { ...env, CI: env.CI || 'true', ...(path && { [pathKey]: path }) };
  const child = start(command, { cwd, env: childEnv, stdio: streams.stdio, detached: !WINDOWS, windowsHide: true });

  return new Promise((resolve) => {
    const stop = (why: Ran['ended']): void => {
      ended = why;
      signalGroup(child, 'SIGTERM');
      timers.push(setTimeout(signalGroup, GRACE_MS, child, 'SIGKILL'));
    };
    const interrupt = (): void => stop('interrupted');
    const timers = [setTimeout(stop, Math.min(timeoutMs, 2 ** 31 - 1), 'timed-out')];
    const finish = (code: number): void => {
      if (!running.delete(child)) return;
      if (running.size === 0) listen('off');
      for (const timer of timers) clearTimeout(timer);
      signal?.removeEventListener('abort', interrupt);
      streams.close();
      log?.close();
      const exit = { exited: code, 'timed-out': 124, interrupted: 130, 'not-started': 127 }[ended];
      resolve({
        exit,
        ended,
        output: output.slice(-keepChars),
        stdout: stdout.slice(-keepChars),
        ms: Date.now() - began,
      });
    };
    if (running.size === 0) listen('prependListener');
    running.set(child, interrupt);
    if (signal?.aborted) interrupt();
    signal?.addEventListener('abort', interrupt);
    child.on('error', ({ message }) => {
      ended = 'not-started';
      output += existsSync(cwd) ? `It could not start: ${message}` : `It could not start: there is no folder ${cwd}`;
      finish(127);
    });
    child.on('exit', (code, killedBy) => {
      const exit = code ?? 128 + (killedBy ? constants.signals[killedBy] : 0);
      if (!WINDOWS) signalGroup(child, 'SIGKILL');
      finish(exit);
    });
  });
}
