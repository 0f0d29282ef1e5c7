import { Refusal, UsageError } from '../../lib/problem/errors';
import type { RunRecord } from '../ledger/schema';
import type { Need, StepContext } from '../run/gate';
import { type AgentReport, readReport } from './agent-report';
import type { AgentCall } from './fold';
import { boundAt } from './rounds';

type Given = Pick<AgentReport, 'text' | 'findings' | 'checked' | 'loosens' | 'proof'> & { readonly pass: boolean };

/** A command's arguments, read as the lines of a report. A bare `pass` or `fail` is its verdict. */
export function readVerdict(args: readonly string[]): Given {
  const lines = args.map((arg) => arg.trim().replace(/^(?=(pass|fail)(ed)?$)/i, 'VERDICT: '));
  const { pass, status, noRed, discoveries, ...report } = readReport(lines.join('\n'));
  if (pass !== undefined) return { ...report, pass };
  throw new UsageError('Give the verdict, then any findings: `pawl verdict fail "[important] src/a.ts:3 text"`.');
}

export function requireUnobserved({ run, facts }: StepContext): void {
  const hosts = [facts.host, ...facts.registry.hosts.filter(({ name }) => name === run.host)];
  if (hosts.some(({ can }) => can.showAgentResults))
    throw new Refusal(
      "This host shows a reviewer's own result, so a reported verdict is refused. Dispatch the reviewer.",
    );
}

/** Where the host shows calls, each verdict needs one of its own, on the code as it is now. */
function callAnswered({ run, step }: StepContext, { review }: Need, tree: string): AgentCall | undefined {
  const seen = run.dispatches.filter(({ seq, subject }) => seq > boundAt(run) && !subject);
  if (seen.length === 0) return undefined;
  const asked = seen.filter((call) => call.step === step.key && call.review === review);
  const open = [...new Map(asked.map((call) => [call.part?.n, call])).values()].filter(
    ({ seq, part }) =>
      !run.verdicts.some((each) => each.review === review && each.seq > seq && each.part?.n === part?.n),
  );
  if (open.length === 0)
    throw new Refusal(`No reviewer was dispatched for the ${review} review. \`pawl next\` gives the dispatch.`);
  const call = open.find((each) => each.tree === tree);
  if (call) return call;
  throw new Refusal('The code changed under review, so this verdict is stale. `pawl next` gives a new dispatch.');
}

/** The record of a verdict that the host did not show, for the review that is due. */
export function reportedVerdict(context: StepContext, need: Need, given: Given): RunRecord {
  const { step, facts } = context;
  const { review } = need;
  if (!review) throw new Refusal(`No review is due. ${need.missing[0]}`);
  const { tree, head } = facts.snapshot();
  const { covers, part, unshown } = callAnswered(context, need, tree) ?? {};
  const shown = { ...(covers && { covers }), ...(part && { part }), ...(unshown && { unshown }) };
  return {
    type: 'verdict',
    step: step.key,
    review,
    ...given,
    source: 'reported',
    by: facts.host.name,
    tree,
    head,
    ...shown,
  };
}
