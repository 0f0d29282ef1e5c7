import { entriesOf } from '../../../core/run/fold';
import { Refusal, UsageError } from '../../../lib/problem/errors';
import type { Outcome } from '../../../system/cli/command';
import { requireStep } from '../../../system/cli/run-access';
import type { Workspace } from '../../../system/workspace/workspace';
import { readAgentAnswer } from '../answer';

/** `words` are the commit that was verified, then the lines of the verifier's report. */
export function recordVerdict(
  workspace: Workspace,
  subject: string,
  [commit = '', ...lines]: readonly string[],
): Outcome {
  const { run, facts } = requireStep(workspace);
  if (
    facts.host.can.showAgentResults ||
    facts.registry.hosts.some(({ name, can }) => name === run.host && can.showAgentResults)
  )
    throw new Refusal(
      "This host shows a verifier's own result, so a reported verdict is refused. Dispatch the verifier.",
    );
  const brief = entriesOf(run, 'verification').findLast(
    (each) => each.subject === subject && commit.length >= 7 && each.head.startsWith(commit),
  );
  const report = lines.map((line) =>
    line
      .trim()
      .replace(/^(?=\[)/, '- ')
      .replace(/^(?=(pass|fail)$)/i, 'VERDICT: '),
  );
  const answer = readAgentAnswer(report.join('\n'));
  if (!brief || answer.pass === undefined)
    throw new UsageError(
      'Give the commit that your brief names, then each line of your report, the last being "VERDICT: pass" or "VERDICT: fail".',
    );
  workspace.record([{ type: 'verifier-reported', path: brief.path, ...answer }]);
  return { json: { subject, pass: answer.pass, source: 'reported' }, text: 'Recorded as reported, not observed.' };
}
