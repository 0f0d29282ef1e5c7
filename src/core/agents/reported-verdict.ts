import { Refusal, UsageError } from '../../lib/problem/errors';
import type { RunRecord } from '../ledger/schema';
import type { Need, StepContext } from '../run/gate';
import { type AgentReport, readReport } from './agent-report';
import { boundAt } from './rounds';

type Given = AgentReport & { readonly pass: boolean };

/** The arguments of `pawl verdict`, read as a reviewer's report. */
export function readVerdict([word = '', ...findings]: readonly string[]): Given {
  const lines = findings.map((finding) => finding.trim().replace(/^(?!-)/, '- '));
  const { pass, ...report } = readReport([...lines, `VERDICT: ${word}`].join('\n'));
  if (pass !== undefined) return { ...report, pass };
  throw new UsageError('Give the verdict, then any findings: `pawl verdict fail "[important] src/a.ts:3 text"`.');
}

/** Where the host shows dispatches, each verdict needs one of its own, on the code as it is now. */
function requireDispatch({ run, step }: StepContext, { review }: Need, tree: string): void {
  const seen = run.dispatches.filter(({ seq }) => seq > boundAt(run));
  if (seen.length === 0) return;
  const asked = seen.findLast((dispatch) => dispatch.step === step.key && dispatch.review === review);
  if (!asked || run.verdicts.some((verdict) => verdict.review === review && verdict.seq > asked.seq))
    throw new Refusal(`No reviewer was dispatched for the ${review} review. \`pawl next\` gives the dispatch.`);
  if (asked.tree !== tree)
    throw new Refusal('The code changed under review, so this verdict is stale. `pawl next` gives a new dispatch.');
}

/** The record of a verdict that the host did not show, for the review that is due. */
export function reportedVerdict(context: StepContext, need: Need, { pass, findings, text }: Given): RunRecord {
  const { step, facts } = context;
  const { review } = need;
  if (!review) throw new Refusal(`No review is due. ${need.missing[0]}`);
  const { tree, head } = facts.snapshot();
  requireDispatch(context, need, tree);
  const by = facts.host.name;
  return { type: 'verdict', step: step.key, review, pass, findings, text, source: 'reported', by, tree, head };
}
