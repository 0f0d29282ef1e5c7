import { setTimeout as sleep } from 'node:timers/promises';
import { readinessOf } from '../readiness';
import { GhUnreachable } from './gh';
import type { Pull } from './pull';

const FAILURES_IN_A_ROW = 3;

/** Reads until there is something to do or the time is up, and returns the last reading. */
export async function watchPull(read: () => Pull, intervalMs: number, timeoutMs: number): Promise<Pull> {
  const deadline = Date.now() + timeoutMs;
  for (let failures = 0; ; await sleep(Math.min(intervalMs, Math.max(0, deadline - Date.now())))) {
    try {
      const pull = read();
      if (readinessOf(pull).state !== 'waiting' || Date.now() >= deadline) return pull;
      failures = 0;
    } catch (error) {
      if (!(error instanceof GhUnreachable) || ++failures === FAILURES_IN_A_ROW || Date.now() >= deadline) throw error;
    }
  }
}
