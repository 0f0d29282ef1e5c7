import type { Describers } from '../../core/report/group';

export const describe: Describers = {
  unit: ({ name, brief, branch }) => [`Briefed unit ${name}`, brief.goal ?? '', branch, 'queued'],
  'unit-closed': ({ name, note, how }) => [`Closed unit ${name}`, note, '', how],
  orders: ({ orders }) => ['Set the standing orders', orders.join(' / '), '', ''],
  halted: ({ reason }) => (reason ? ['Halted all owners', reason, '', 'halted'] : ['Lifted the halt', '', '', 'open']),
  audited: ({ flagged }) => ['Audited the units', flagged.join('; '), '', `${flagged.length} flagged`],
};
