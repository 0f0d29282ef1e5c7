import { spawn } from 'node:child_process';
import { constants } from 'node:os';
import { delimiter, join } from 'node:path';
import type { Env } from './plugin/folders';

const KEPT_CHARS = 20_000;

interface CheckOptions {
  readonly cwd: string;
  readonly env: Env;
  /** The checkout, whose installed tools a package script would find. */
  readonly root: string;
  /** Gets the output as it comes. */
  readonly echo?: (text: string, stream: 'out' | 'err') => void;
}

/** Runs a shell line with `pipefail`, so that a pipe cannot hide a failure. */
export function runCheck(
  line: string,
  { cwd, env, root, echo }: CheckOptions,
): Promise<{ exit: number; output: string; stdout: string }> {
  const PATH = [env.PATH, join(root, 'node_modules', '.bin')].join(delimiter);
  const child = spawn('bash', ['-o', 'pipefail', '-c', line], {
    cwd,
    env: { ...env, PATH },
    stdio: ['inherit', 'pipe', 'pipe'],
  });
  let [output, stdout] = ['', ''];
  for (const [stream, name] of [
    [child.stdout, 'out'],
    [child.stderr, 'err'],
  ] as const) {
    stream.setEncoding('utf8').on('data', (text: string) => {
      output = (output + text).slice(-KEPT_CHARS);
      if (name === 'out') stdout = (stdout + text).slice(-KEPT_CHARS);
      echo?.(text, name);
    });
  }
  return new Promise((resolve) => {
    child.on('error', (error) => resolve({ exit: 127, stdout, output: `bash could not be started: ${error.message}` }));
    child.on('close', (code, signal) =>
      resolve({ exit: code ?? 128 + (signal ? constants.signals[signal] : 0), output, stdout }),
    );
  });
}
