import { isatty } from 'node:tty';
import { main } from '../cli/main';

export async function start(): Promise<void> {
  // A reader such as `head` may leave early.
  process.stdout.on('error', (error: NodeJS.ErrnoException) => {
    if (error.code !== 'EPIPE') process.exitCode = 2;
  });
  process.exitCode = await main(process.argv.slice(2), {
    cwd: process.cwd(),
    env: process.env,
    interactive: isatty(0) && isatty(1),
    out: (text) => process.stdout.write(text),
    err: (text) => process.stderr.write(text),
  });
}
