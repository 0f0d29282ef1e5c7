import { UsageError } from '../../../lib/problem/errors';
import { fewOf } from '../../../lib/text/excerpt';
import type { Command } from '../../../system/cli/command';
import { requireStep, stepOutcome } from '../../../system/cli/run-access';
import { freezable, freezeRecords } from '../io/freeze';

export const freeze: Command = {
  name: 'freeze',
  effect: 'moves',
  usage: 'PATH…',
  summary: 'Name files, folders or globs that must not change for the rest of the run, such as a harness or baselines.',
  run({ args, workspace }) {
    if (args.length === 0) throw new UsageError('Name what must not change: `pawl freeze bench/`.');
    const context = requireStep(workspace);
    workspace.record(freezeRecords(context, freezable(context, args)));
    return stepOutcome(workspace, { lead: [`Frozen: ${fewOf(args)}.`], sameStep: context.step.id });
  },
};
