import { outcomeText } from '../../core/checks/results';
import { type Describers, short } from '../../core/report/group';

export const describe: Describers = {
  check: (result) => [
    `Ran ${result.command}`,
    `It ${outcomeText(result)}`,
    `tree ${short(result.tree)}`,
    `exit ${result.exit}`,
  ],
  'checks-chosen': ({ checks, approved }) => [
    approved ? 'The user approved changed checks' : 'Found the checks',
    checks.map(({ name, key, source }) => `${name}: ${key} (${source})`).join('; '),
    '',
    '',
  ],
};
