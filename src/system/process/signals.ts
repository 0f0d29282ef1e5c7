import { setMaxListeners } from 'node:events';
import { constants } from 'node:os';
import { setImmediate } from 'node:timers/promises';

const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

interface Holding {
  readonly release: () => void;
  /** Called in place of an exit, when an `interruptible` job takes the signal. */
  readonly interrupt?: () => void;
}

/** Newest first, so that a program ends before its folder is removed. */
let holdings: readonly Holding[] = [];

function releaseAll(): void {
  for (const { release } of holdings) release();
}

function onSignal(signal: NodeJS.Signals): void {
  if (process.listenerCount(signal) === 1) process.exit(128 + constants.signals[signal]);
  for (const { interrupt } of holdings) interrupt?.();
}

function listen(method: 'prependListener' | 'off'): void {
  for (const signal of SIGNALS) process[method](signal, onSignal);
  process[method]('exit', releaseAll);
}

/** Lets a Ctrl-C that came during synchronous work take effect. Two turns of the event loop are sure to poll once. */
export async function heedSignals(): Promise<void> {
  await setImmediate();
  await setImmediate();
}

/** Calls `release` when `work` ends, and also if an exit or a signal ends Pawl first. */
export async function withRelease<Result>(holding: Holding, work: () => Promise<Result>): Promise<Result> {
  if (holdings.length === 0) listen('prependListener');
  holdings = [holding, ...holdings];
  try {
    return await work();
  } finally {
    await heedSignals();
    holdings = holdings.filter((each) => each !== holding);
    if (holdings.length === 0) listen('off');
    holding.release();
  }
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
