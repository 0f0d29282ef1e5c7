import { UsageError } from '../../../lib/problem/errors';
import type { Command } from '../../../system/cli/command';
import { requireStep, stepOutcome } from '../../../system/cli/run-access';

export const decide: Command = {
  name: 'decide',
  effect: 'moves',
  printsStep: true,
  usage: 'DECISION --why WHY --cost COST',
  summary: 'Log a ruling and go on. The final reviewer and the user both see it.',
  options: {
    'why TEXT': 'The reason.',
    'cost TEXT': 'What it costs if the ruling is wrong.',
    'evidence TEXT': 'A file, commit or check that supports it.',
  },
  run({ args, option, workspace }) {
    // Where the options are left out, the four parts may be given in order.
    const named = option('why') !== undefined;
    const [decision = '', why = '', cost = '', evidence = ''] = (
      named
        ? [args.join(' '), option('why'), option('cost'), option('evidence')]
        : [args[0], args[1], option('cost') ?? args[2], option('evidence') ?? args[3]]
    ).map((part) => part?.trim());
    if (!decision || !why || !cost)
      throw new UsageError('A ruling has three parts: `pawl decide "DECISION" --why "…" --cost "COST IF WRONG"`.');
    const { step, need } = requireStep(workspace);
    workspace.record([{ type: 'ruling', step: step.key, decision, why, cost, evidence }]);
    const outcome = stepOutcome(workspace, { lead: ['Logged.'], sameStep: step.id });
    const now = workspace.facts().position()?.current;
    return now?.step.key === step.key && now.need.missing.join() === need.missing.join()
      ? { ...outcome, text: 'Logged.' }
      : outcome;
  },
};
