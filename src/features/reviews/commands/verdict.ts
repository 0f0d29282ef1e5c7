import { type AgentReport, readReport } from '../../../core/agents/agent-report';
import type { AgentCall } from '../../../core/agents/fold';
import { boundAt } from '../../../core/agents/rounds';
import type { Review } from '../../../core/ledger/schema';
import type { StepContext } from '../../../core/run/gate';
import { uniqueBy } from '../../../lib/list';
import { Refusal, UsageError } from '../../../lib/problem';
import type { Command } from '../../../system/cli/command';
import { requireStep, stepOutcome } from '../../../system/cli/run-access';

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
function callAnswered({ run, step }: StepContext, review: Review, tree: string): AgentCall | undefined {
  const seen = run.dispatches.filter(({ seq, subject }) => seq > boundAt(run) && !subject);
  if (seen.length === 0) return undefined;
  const asked = seen.filter((call) => call.step === step.key && call.review === review);
  const open = uniqueBy(asked, ({ part }) => part?.n).filter(
    ({ seq, part }) =>
      !run.verdicts.some((each) => each.review === review && each.seq > seq && each.part?.n === part?.n),
  );
  if (open.length === 0)
    throw new Refusal(`No reviewer was dispatched for the ${review} review. \`pawl next\` gives the dispatch.`);
  const call = open.find((each) => each.tree === tree);
  if (call) return call;
  throw new Refusal('The code changed under review, so this verdict is stale. `pawl next` gives a new dispatch.');
}

export const verdict: Command = {
  name: 'verdict',
  effect: 'moves',
  printsStep: true,
  usage: 'pass|fail [FINDING…]',
  summary: "Record a reviewer's verdict where the host cannot show it. It is marked reported, not observed.",
  run({ args, workspace }) {
    const given = readVerdict(args);
    const context = requireStep(workspace);
    const { step, facts, need } = context;
    const { review } = need;
    requireUnobserved(context);
    if (!review) throw new Refusal(`No review is due. ${need.missing[0]}`);
    const { tree, head } = facts.snapshot();
    const { covers, part, unshown } = callAnswered(context, review, tree) ?? {};
    const about = { step: step.key, review, tree, head, covers, part, unshown };
    workspace.record([{ type: 'verdict', ...about, ...given, source: 'reported', by: facts.host.name }]);
    // The reader is the reviewer, who must not take up the next step.
    const text = `Recorded the ${review} review as a ${given.pass ? 'pass' : 'fail'}, marked reported. End with your report.`;
    return { ...stepOutcome(workspace), text };
  },
};
