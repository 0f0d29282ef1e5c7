import { UsageError } from '../../problem/errors';
import { fewOf } from '../../text/excerpt';
import { freezable, freezeRecords } from '../../unattended/freeze';
import type { Command } from '../command';
import { requireStep, stepOutcome } from '../run-access';

export const freeze: Command = {
  name: 'freeze',
  usage: 'PATH…',
  summary: 'Name files, folders or globs that must not change for the rest of the run, such as a harness or baselines.',
  run({ args, workspace }) {
    if (args.length === 0) throw new UsageError('Name what must not change: `pawl freeze bench/`.');
    const context = requireStep(workspace);
    workspace.record(freezeRecords(context, freezable(context, args)));
    return stepOutcome(workspace, { lead: [`Frozen: ${fewOf(args)}.`], sameStep: context.step.id });
  },
};
