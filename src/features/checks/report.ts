import { isPass, lastResults, outcomeText, resultText } from '../../core/checks/results';
import { type Describers, group, type Section, short } from '../../core/report/group';
import type { Run } from '../../core/run/fold';
import { redact } from '../../lib/text/redact';

export const describe: Describers = {
  check: (result) => [
    `Ran ${redact(result.command)}`,
    result.tests ? `It ${outcomeText(result)}` : '',
    `tree ${short(result.tree)}`,
    `exit ${result.exit}`,
  ],
  'checks-chosen': ({ checks, approved }) =>
    approved
      ? [
          'The user approved changed checks',
          checks.map(({ name, key }) => `${name}: ${redact(key)}`).join('; '),
          '',
          '',
        ]
      : undefined,
};

/** What does not pass on the last code that was checked, whoever ran it. */
export function report(run: Run, most: number): Section[] {
  const failing =
    run.phase === 'complete' ? [] : lastResults(run).filter((each) => !isPass(each) && each.kind !== 'search');
  return [{ ...group('Checks that do not pass', failing, most, (result) => [resultText(result)]), attention: true }];
}
