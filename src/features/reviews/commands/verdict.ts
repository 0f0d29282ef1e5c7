import { readVerdict, reportedVerdict } from '../../../core/agents/reported-verdict';
import { Refusal } from '../../../lib/problem/errors';
import type { Command } from '../../../system/cli/command';
import { requireStep, stepOutcome } from '../../../system/cli/run-access';

export const verdict: Command = {
  name: 'verdict',
  effect: 'moves',
  printsStep: true,
  usage: 'pass|fail [FINDING…]',
  summary: "Record a reviewer's verdict where the host cannot show it. It is marked reported, not observed.",
  run({ args, workspace }) {
    const given = readVerdict(args);
    const context = requireStep(workspace);
    const { run, need, facts } = context;
    if (
      facts.host.can.showAgentResults ||
      facts.registry.hosts.some(({ name, can }) => name === run.host && can.showAgentResults)
    ) {
      throw new Refusal(
        "This host shows a reviewer's own result, so a reported verdict is refused. `pawl next` gives the dispatch.",
      );
    }
    workspace.record([reportedVerdict(context, need, given)]);
    // The reader is the reviewer, who must not take up the next step.
    const text = `Recorded the ${need.review} review as a ${given.pass ? 'pass' : 'fail'}, marked reported. End with your report.`;
    return { ...stepOutcome(workspace), text };
  },
};
