import { readVerdict, reportedVerdict, requireUnobserved } from '../../../core/agents/reported-verdict';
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
    const { need } = context;
    requireUnobserved(context);
    workspace.record([reportedVerdict(context, need, given)]);
    // The reader is the reviewer, who must not take up the next step.
    const text = `Recorded the ${need.review} review as a ${given.pass ? 'pass' : 'fail'}, marked reported. End with your report.`;
    return { ...stepOutcome(workspace), text };
  },
};
