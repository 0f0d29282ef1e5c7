import { spawn } from 'node:child_process';
import { oneLine } from '../../../lib/text/excerpt';
import type { Env } from '../../../system/plugin/folders';

const MAX_OUTPUT_CHARS = 8_000_000;

export interface CommandPlace {
  readonly cwd: string;
  readonly env: Env;
  readonly timeoutSeconds: number;
  readonly signal: AbortSignal;
}

/** Runs a shell line from the user's own settings. The input goes in by stdin, and is never part of the line. */
export function runCommand(
  line: string,
  input: string,
  { cwd, env, timeoutSeconds, signal }: CommandPlace,
): Promise<{ out: string } | { error: string }> {
  if (signal.aborted) return Promise.resolve({ error: 'Interrupted.' });
  return new Promise((resolve) => {
    // In a group of its own, so that giving up on it ends whatever it started too.
    const grouped = process.platform !== 'win32';
    const child = spawn(line, { cwd, env, shell: true, detached: grouped });
    let [out, err] = ['', ''];
    const finish = (result: { out: string } | { error: string }): void => {
      clearTimeout(timer);
      signal.removeEventListener('abort', interrupted);
      resolve(result);
    };
    const giveUp = (error: string): void => {
      try {
        if (child.pid) process.kill(grouped ? -child.pid : child.pid, 'SIGKILL');
      } catch {
        // It has just ended by itself.
      }
      for (const stream of child.stdio) stream?.destroy();
      finish({ error });
    };
    const interrupted = (): void => giveUp('Interrupted.');
    const timer = setTimeout(
      giveUp,
      timeoutSeconds * 1000,
      `It took over ${timeoutSeconds} s (review.timeoutSeconds).`,
    );
    signal.addEventListener('abort', interrupted);
    child.stdout.setEncoding('utf8').on('data', (chunk: string) => {
      out += chunk;
      if (out.length > MAX_OUTPUT_CHARS) giveUp('It printed over 8 MB.');
    });
    child.stderr.setEncoding('utf8').on('data', (chunk: string) => {
      err = (err + chunk).slice(-2000);
    });
    // A command may leave without reading; its exit code and output say what came of it.
    child.stdin.on('error', () => {}).end(input);
    child.on('error', ({ message }) => finish({ error: `It could not start: ${message}` }));
    child.on('close', (code, killedBy) => {
      const lastLine = oneLine(err.trim().split('\n').at(-1) ?? '', 200);
      finish(code === 0 ? { out } : { error: `It ended with ${killedBy ?? `exit ${code}`}. ${lastLine}`.trim() });
    });
  });
}
