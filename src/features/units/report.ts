import { type Describers, group, type Section, short } from '../../core/report/group';
import type { Run } from '../../core/run/fold';
import { patchVerdicts, verdictText } from '../pull-requests/verdicts';
import { unitsOf } from './units';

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
