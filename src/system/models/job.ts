import { setMaxListeners } from 'node:events';
import { SIGNALS } from '../process/run';

/** Runs the tasks that it is given in order, at most `size` at once. */
export type Limit = <Result>(task: () => Promise<Result>) => Promise<Result>;

export function limitTo(size: number): Limit {
  let free = size;
  const waiting: (() => void)[] = [];
  return async (task) => {
    if (free > 0) free--;
    else await new Promise<void>((resolve) => waiting.push(resolve));
    try {
      return await task();
    } finally {
      const next = waiting.shift();
      if (next) next();
      else free++;
    }
  };
}

/** Turns Ctrl-C into an abort, so that a job can end its children and say what it kept. A second one kills. */
export async function interruptible<Result>(job: (signal: AbortSignal) => Promise<Result>): Promise<Result> {
  const controller = new AbortController();
  setMaxListeners(0, controller.signal);
  const abort = (): void => controller.abort();
  for (const name of SIGNALS) process.once(name, abort);
  try {
    return await job(controller.signal);
  } finally {
    for (const name of SIGNALS) process.off(name, abort);
  }
}
