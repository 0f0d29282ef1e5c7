import { entriesOf, type Run } from '../../core/run/fold';
import { durationText } from '../../lib/text/duration';
import type { Unit } from './units';

export const AUDIT_MINUTES = 30;

/**
 * The running units that have gone quiet or are past their time limit. Life is judged by side effects (tool calls,
 * and commits where `lastCommit` knows them), since asking an agent would restart it.
 */
export function auditUnits(
  run: Run,
  units: readonly Unit[],
  now: number,
  lastCommit: (unit: Unit) => number = () => 0,
): string[] {
  const lastActive = new Map(entriesOf(run, 'owner-active').map(({ agent, at }) => [agent, Date.parse(at)]));
  return units.flatMap((unit) => {
    if (unit.state !== 'running') return [];
    const sent = Date.parse(unit.calls.at(-1)?.at ?? '');
    const silent = (now - Math.max(sent, lastActive.get(unit.owner ?? '') ?? 0, lastCommit(unit))) / 60_000;
    const spent = (now - sent) / 60_000;
    const faults = [
      ...(silent >= AUDIT_MINUTES ? [`quiet for ${durationText(silent)}`] : []),
      ...(spent > unit.minutes ? [`past its limit of ${durationText(unit.minutes)}`] : []),
    ];
    return faults.length > 0 ? [`${unit.name}${unit.owner ? ` (${unit.owner})` : ''}: ${faults.join(', ')}`] : [];
  });
}

export const auditText = (flagged: readonly string[]): string =>
  `Audit: ${flagged.join('; ')}. Look at each one's branch, and do not resume it to ask. Then \`pawl unit send NAME\` for a fresh owner, or \`pawl unit drop NAME "REASON"\`.`;
