import type { Describers } from '../../core/report/group';

export const describe: Describers = {
  approved: ({ via }) => ['The user approved', '', via, 'approved'],
  waived: ({ gate, reason, via }) => [`The user waived ${gate}`, reason, via, 'waived'],
  granted: ({ action, target, via }) => [`The user granted ${action} ${target}`, '', via, 'granted'],
};
