import type { RunEntry } from '../../core/ledger/schema';
import { at, type Describers, group, type Section } from '../../core/report/group';
import { entriesOf, type Run } from '../../core/run/fold';
import { contractOf, permissionText, unapprovedPermissions } from './contract';

function contractLines(run: Run): string[] {
  const terms = contractOf(run);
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
    group('Contract', contractLines(run), most),
    group('Rounds', entriesOf(run, 'round'), most, (round) => [`${round.outcome}: ${round.change}`, round.evidence]),
    group('Permissions', permissions, most, (entry) =>
      entry.type === 'granted'
        ? [`granted: ${entry.action} ${entry.target} (${entry.via})`]
        : [`used: ${entry.action} ${entry.target} (${entry.via})`, entry.command],
    ),
  ];
}

const permissionsText = ({ permissions }: RunEntry<'contract'>): string =>
  permissions.map(permissionText).join(', ') || 'none';

const conditionText = ({ until }: RunEntry<'contract'>): string =>
  until.map(({ command }) => command).join(' and ') || "the run's own steps";

export const describe: Describers = {
  contract: (terms) => [
    `Contract: until ${conditionText(terms)}`,
    terms.goal,
    at(terms.mark),
    `permissions asked for: ${permissionsText(terms)}`,
  ],
  round: ({ change, evidence, mark, outcome }) => [change, '', evidence || at(mark), outcome],
  spent: ({ on, tokens, estimated }) => [
    `Agent call: ${on}`,
    '',
    '',
    `${estimated ? 'at least ' : ''}${tokens} tokens`,
  ],
  stopped: ({ reason }) => ['Stopped short of the condition', reason, '', 'stopped'],
  permitted: ({ action, target, via, command }) => [`Used ${action} ${target}`, `The user's ${via}`, command, 'used'],
  froze: ({ paths, mark }) => [`Froze ${paths.join(', ')}`, '', at(mark), 'frozen'],
  harness: ({ command, better }) => [`Fixed the harness: ${command}`, `${better} is better`, '', 'frozen'],
  measured: ({ summary, mark, outcome }) => [summary, '', at(mark), outcome],
};
