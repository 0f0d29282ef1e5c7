import { isPass, lastResults, outcomeText, resultText, standing } from '../../core/checks/results';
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
  'checks-chosen': ({ checks, approved }) => {
    const list = checks.map(({ name, key }) => `${name}: ${redact(key)}`).join('; ');
    return approved ? ['The user approved changed checks', list, '', ''] : undefined;
  },
};

/** What does not pass on the last code that was checked, whoever ran it. */
export function report(run: Run, most: number): Section[] {
  const failing =
    run.phase === 'complete'
      ? []
      : standing(lastResults(run)).filter((each) => !isPass(each) && each.kind !== 'search');
  return [{ ...group('Checks that do not pass', failing, most, (result) => [resultText(result)]), attention: true }];
}
