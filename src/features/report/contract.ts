import { group, type Section } from '../../core/report/group';
import { entriesOf, type Run } from '../../core/run/fold';
import { permissionText, unapprovedPermissions } from '../unattended/contract';
import { conditionText, permissionsText } from '../unattended/report';

function contractLines(run: Run): string[] {
  const terms = entriesOf(run, 'contract').at(-1);
  if (!terms) return [];
  const refused = unapprovedPermissions(run).map(permissionText);
  const standing = refused.length > 0 ? ` (not approved: ${refused.join(', ')})` : '';
  const rounds = entriesOf(run, 'round');
  const kept = rounds.filter(({ outcome }) => outcome === 'kept').length;
  return [
    `Goal: ${terms.goal}`,
    `Until: ${conditionText(terms)}`,
    `Permissions: ${permissionsText(terms)}${standing}`,
    `Way out: ${terms.wayOut}`,
    `Rounds: ${kept} kept and ${rounds.length - kept} undone, of at most ${terms.rounds}${terms.hours ? ` in ${terms.hours} hours` : ''}`,
  ];
}

export function contractSections(run: Run, most: number): Section[] {
  const permissions = [...entriesOf(run, 'granted'), ...entriesOf(run, 'permitted')].sort((a, b) => a.seq - b.seq);
  return [
    group('Contract', contractLines(run), most, (line) => [line]),
    group('Rounds', entriesOf(run, 'round'), most, ({ outcome, change, evidence }) => [
      `${outcome}: ${change}`,
      evidence,
    ]),
    group('Permissions', permissions, most, (entry) =>
      entry.type === 'granted'
        ? [`granted: ${entry.action} ${entry.target} (${entry.via})`]
        : [`used: ${entry.action} ${entry.target} (${entry.via})`, entry.command],
    ),
  ];
}
