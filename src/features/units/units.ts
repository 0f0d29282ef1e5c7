import { join } from 'node:path';
import type { AgentCall } from '../../core/agents/fold';
import type { RunEntry, RunRecord } from '../../core/ledger/schema';
import { type Describers, group, type Section, short } from '../../core/report/group';
import type { Facts } from '../../core/run/facts';
import { entriesOf, openStepKey, type Run } from '../../core/run/fold';
import type { GateRule } from '../../core/run/gate';
import { compact, uniqueBy } from '../../lib/list';
import { durationText, minutesIn } from '../../lib/text/duration';
import { fewOf } from '../../lib/text/excerpt';
import { patchVerdicts, verdictText } from '../pull-requests/verdicts';

export const describe: Describers = {
  unit: ({ name, brief, branch }) => [`Briefed unit ${name}`, brief.goal ?? '', branch, 'queued'],
  'unit-closed': ({ name, note, how }) => [`Closed unit ${name}`, note, '', how],
  orders: ({ orders }) => ['Set the standing orders', orders.join(' / '), '', ''],
  halted: ({ reason }) => (reason ? ['Halted all owners', reason, '', 'halted'] : ['Lifted the halt', '', '', 'open']),
  audited: ({ flagged }) => ['Audited the units', flagged.join('; '), '', `${flagged.length} flagged`],
};

export function sections(run: Run, most: number): Section[] {
  const ofSubject = new Map(patchVerdicts(run).map((verdict) => [verdict.on.subject, verdict]));
  const units = unitsOf(run);
  const dropped = units.filter(({ state }) => state === 'dropped');
  return [
    { ...group('Dropped unit', dropped, most, ({ name, closed }) => [`${name}: ${closed?.note}`]), attention: true },
    group('Units', units, most, ({ name, state, owner, branch, closed }) => {
      const verdict = ofSubject.get(name);
      const verified = verdict ? `${verdictText(verdict)} at ${short(verdict.on.head)}` : '';
      return [`${name}: ${state}`, branch, owner ? `owner ${owner}` : '', verified, closed?.note ?? ''];
    }),
  ];
}

export interface Unit extends RunEntry<'unit'> {
  readonly state: 'queued' | 'running' | 'reported' | 'done' | 'dropped';
  /** Every spawn and resume of an owner, the latest last. */
  readonly calls: readonly AgentCall[];
  readonly owner: string | undefined;
  readonly report: AgentCall['report'];
  readonly closed: RunEntry<'unit-closed'> | undefined;
}

/** Fit for a branch and a file. */
export const unitName = (text: string): string =>
  (text.trim().split('\n')[0] ?? '')
    .slice(0, 60)
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]+/gu, '-')
    .replace(/^-|-$/g, '');

export const briefPathOf = (run: Run, name: string, facts: Facts): string =>
  join(facts.runFolder(run), `${name}-unit.md`);

export function unitsOf(run: Run): Unit[] {
  const briefs = uniqueBy(entriesOf(run, 'unit'), ({ name }) => name);
  const closings = new Map(entriesOf(run, 'unit-closed').map((closed) => [closed.name, closed]));
  return briefs.map((unit) => {
    const calls = run.dispatches.filter(({ kind, subject }) => kind === 'unit' && subject === unit.name);
    const last = calls.at(-1);
    const report = last?.report;
    const closed = closings.get(unit.name);
    const state = closed?.how ?? (report ? 'reported' : last ? 'running' : 'queued');
    return { ...unit, state, calls, owner: last?.agent, report, closed };
  });
}

export type Briefed = Pick<Unit, 'name' | 'branch' | 'brief'>;

/** A unit that is briefed again keeps the commit that it began at. */
export function unitRecord(unit: Briefed, run: Run, facts: Facts): RunRecord {
  const from = unitsOf(run).find(({ name }) => name === unit.name)?.from ?? facts.snapshot().head;
  return { type: 'unit', step: openStepKey(run), ...unit, from, minutes: minutesIn(unit.brief.time ?? '') ?? 0 };
}

export const hasResult = ({ report }: Unit): boolean =>
  Boolean(report?.text) && report?.status !== 'BLOCKED' && report?.status !== 'NEEDS_CONTEXT';

export const AUDIT_MINUTES = 30;

/**
 * The running units that have gone quiet or are past their time limit. Life is judged by side effects (tool calls,
 * and commits where `lastCommit` knows them), since asking an agent would restart it.
 */
export function auditUnits(run: Run, now: number, lastCommit: (unit: Unit) => number = () => 0): string[] {
  const lastActive = new Map(entriesOf(run, 'owner-active').map(({ agent, at }) => [agent, Date.parse(at)]));
  return unitsOf(run).flatMap((unit) => {
    if (unit.state !== 'running') return [];
    const sent = Date.parse(unit.calls.at(-1)?.at ?? '');
    const silent = (now - Math.max(sent, lastActive.get(unit.owner ?? '') ?? 0, lastCommit(unit))) / 60_000;
    const spent = (now - sent) / 60_000;
    const faults = compact([
      silent >= AUDIT_MINUTES && `quiet for ${durationText(silent)}`,
      spent > unit.minutes && `past its limit of ${durationText(unit.minutes)}`,
    ]);
    return faults.length > 0 ? [`${unit.name}${unit.owner ? ` (${unit.owner})` : ''}: ${faults.join(', ')}`] : [];
  });
}

export const auditText = (flagged: readonly string[]): string =>
  `Audit: ${flagged.join('; ')}. Look at each one's branch, and do not resume it to ask. Then \`pawl unit send NAME\` for a fresh owner, or \`pawl unit drop NAME "REASON"\`.`;

export const unitsGate: GateRule = {
  name: 'units',
  holds:
    'Every unit is done or dropped; with `units pilot`, one is done. A run with this gate coordinates: its agents need ' +
    'whole briefs, and it writes no code itself.',
  need({ run }, { args }) {
    const all = unitsOf(run);
    const open = all.filter(({ closed }) => !closed).map(({ name, state }) => `${name} (${state})`);
    const holds = args[0] === 'pilot' ? all.some(({ state }) => state === 'done') : all.length > 0 && open.length === 0;
    if (holds) return undefined;
    if (open.length === 0)
      return { missing: ['Brief a unit: `pawl unit add`. With nothing to hand out, `pawl abandon "WHY"`.'] };
    return { missing: [`Units still open: ${fewOf(open, 10)}. \`pawl unit\` gives each one's next command.`] };
  },
};
