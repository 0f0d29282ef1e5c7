import { activeRun, type Facts } from '../../core/run/facts';
import { entriesOf } from '../../core/run/fold';
import { type Advice, adviseOn, type Result } from './failures';

/** What follows from a command's result in any run. A success costs nothing unless something has failed in this step. */
export function failureAdvice(result: Result, facts: Facts): Advice | undefined {
  const run = activeRun(facts);
  if (!run) return undefined;
  const failed = entriesOf(run, 'command-failed').at(-1);
  const matters = result.exit !== 0 || (failed !== undefined && !run.closed.has(failed.step));
  return matters ? adviseOn(result, run, facts) : undefined;
}
