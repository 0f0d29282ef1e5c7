import { writeOut } from '../system/stdout';
import { main } from './cli/main';
import { forManual } from './manual';

export async function start(): Promise<void> {
  process.exitCode = await main(process.argv.slice(2), {
    cwd: process.cwd(),
    env: process.env,
    get interactive() {
      return process.stdin.isTTY === true && process.stdout.isTTY === true;
    },
    out: writeOut,
    err: (text) => process.stderr.write(text),
  });
}

/** For the build and `npm run docs`. */
export const manual = (): typeof forManual => forManual;
