import type { RunEntry } from '../../core/ledger/schema';
import { at, type Describers } from '../../core/report/group';
import { permissionText } from './contract';

export const permissionsText = ({ permissions }: RunEntry<'contract'>): string =>
  permissions.map(permissionText).join(', ') || 'none';

export const conditionText = ({ until }: RunEntry<'contract'>): string =>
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
