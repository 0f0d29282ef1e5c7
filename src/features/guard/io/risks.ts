import type { Facts } from '../../../core/run/facts';
import { orElse } from '../../../lib/problem/errors';
import type { Risk } from '../actions';
import { type CheckCommands, judge } from '../judge';
import { diskAt } from './disk';

/** The guard has to work when the settings or a ledger cannot be read. Other reactions report those faults. */
export function risksIn(line: string, facts: Facts): Risk[] {
  const opened = orElse(() => facts.sessionLog('opened')[0]?.at, undefined);
  const where = { cwd: facts.cwd, since: opened ? Date.parse(opened) : undefined };
  // Where the checks cannot be found, `pawl check` fails too and runs nothing.
  const checks: CheckCommands = (names, folder) => orElse(() => facts.probe.checkCommands(names, folder), []);
  const risks = judge(line, facts.cwd, diskAt(where), checks);
  return risks.length > 0 && orElse(() => facts.settings().guard, true) ? risks : [];
}
