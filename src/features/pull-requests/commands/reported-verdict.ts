import { readVerdict, requireUnobserved } from '../../../core/agents/reported-verdict';
import { entriesOf } from '../../../core/run/fold';
import { UsageError } from '../../../lib/problem/errors';
import type { Outcome } from '../../../system/cli/command';
import { requireStep } from '../../../system/cli/run-access';
import type { Workspace } from '../../../system/workspace/workspace';

/** `words` are the commit that was verified, then the lines of the verifier's report. */
export function recordVerdict(
  workspace: Workspace,
  subject: string,
  [commit = '', ...lines]: readonly string[],
): Outcome {
  const context = requireStep(workspace);
  const { run, step, facts } = context;
  requireUnobserved(context);
  const brief = entriesOf(run, 'verification').findLast(
    (each) => each.subject === subject && commit.length >= 7 && each.head.startsWith(commit),
  );
  if (!brief || lines.length === 0)
    throw new UsageError(
      'Give the commit that your brief names, then each line of your report, the last being "VERDICT: pass" or "VERDICT: fail".',
    );
  const answer = readVerdict(lines);
  const about = { step: step.key, review: 'final', subject: brief.path, tree: '', head: brief.head } as const;
  workspace.record([{ type: 'verdict', ...about, ...answer, source: 'reported', by: facts.host.name }]);
  return { json: { subject, pass: answer.pass, source: 'reported' }, text: 'Recorded as reported, not observed.' };
}
