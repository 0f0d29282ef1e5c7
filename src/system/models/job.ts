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
