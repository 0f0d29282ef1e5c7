import { markOf } from '../../../core/checks/check-record';
import { clip } from '../../../lib/text/excerpt';
import type { Workspace } from '../../../system/workspace/workspace';
import { findingText, type PanelResult, resultText } from './result';
import { type Due, dueReview } from './subject';

const KEPT_FINDINGS = 100;
const KEPT_CHARS = 4000;

/** Records the panel's verdict for the tree that it saw, or says why not. */
export function recordVerdict(
  workspace: Workspace,
  due: Due,
  result: PanelResult,
  { paths, unshown }: { paths: string[]; unshown: readonly string[] },
): string | undefined {
  if (result.verdict === 'incomplete') return 'not every member gave a verdict';
  workspace.refresh();
  if (workspace.facts().snapshot().tree !== due.tree) return 'the code changed under review';
  const now = dueReview(workspace);
  if (now?.step !== due.step || now.review !== due.review) return 'the run moved on meanwhile';
  workspace.record([
    {
      type: 'verdict',
      ...now,
      pass: result.verdict === 'pass',
      findings: result.findings
        .slice(0, KEPT_FINDINGS)
        .map((finding) => ({ severity: finding.severity, text: findingText(finding) })),
      text: clip(resultText(result), KEPT_CHARS),
      covers: { root: workspace.facts().run()?.root ?? '', mark: markOf(workspace.facts().snapshot()), paths },
      ...(unshown.length > 0 && { unshown: [...unshown] }),
      source: 'observed',
      by: `pawl review: ${result.members.map(({ name }) => name).join(', ')}`,
    },
  ]);
  return undefined;
}
