import type { StepContext } from '../../core/run/gate';
import { briefText, fenced } from '../../lib/text/brief-text';
import { durationText } from '../../lib/text/duration';
import { contractOf } from '../unattended/contract';

export const timeText = (ms: number): string =>
  ms < 120_000 ? `${Math.round(ms / 1000)}s` : durationText(ms / 60_000);

export const costText = ({ tokens, ms }: { tokens?: number | undefined; ms?: number | undefined }): string =>
  [ms !== undefined && timeText(ms), tokens && `${tokens.toLocaleString('en')} tokens`].filter(Boolean).join(', ');

/** What an implementer under the driver is told beyond its brief. `refusal` is git's answer to the last commit. */
export function drivenSections({ run, step }: StepContext, runsCommands: boolean, refusal = ''): string {
  const contract = step.tasks ? undefined : contractOf(run);
  const until = contract?.until.map(({ command }) => command).join('\n') ?? '';
  const tests = runsCommands ? 'You may run tests yourself.' : 'You may be unable to run commands, and need not.';
  const driven = `Pawl is running you, and nobody can answer a question before you end. Edit the files and report. Do not commit, and run no \`pawl\` command: Pawl runs the checks, tries your tests without your change, commits, and sends you what failed. ${tests} Where you are told to \`pawl skip\`, put \`NO-RED: reason\` in your report. Add a line \`COMMIT: subject\`, in this project's style.`;
  return briefText([
    ['The goal', run.start.source.kind === 'plan' ? '' : (contract?.goal ?? run.start.goal), 'whole'],
    ['It is met when these pass. The tests that exist are frozen, so put yours in a new file', fenced(until), 'whole'],
    ['Git refused the commit: mend the cause in your own files or your COMMIT line', fenced(refusal)],
    ['This overrides the above', driven],
  ]);
}
