import { Refusal, UsageError } from '../../../lib/problem/errors';
import { fewOf } from '../../../lib/text/excerpt';
import type { Command } from '../../../system/cli/command';
import { numberOption } from '../../../system/cli/number-option';
import { requireStep, stepOutcome } from '../../../system/cli/run-access';
import { storable } from '../io/checkable';
import { freezable, judgingFiles } from '../io/freeze';
import { measurementsOf } from '../metric';

const DEFAULT_RUNS = 5;

export const metric: Command = {
  name: 'metric',
  effect: 'runs',
  usage: 'COMMAND --lower|--higher',
  summary: 'Name the harness: a command, run from the top of the checkout, whose last line is the number to improve.',
  options: {
    lower: 'A lower number is better.',
    higher: 'A higher number is better.',
    'target N': 'The number to reach, in the unit that the harness prints.',
    'attempts N': 'The fewest changes to try.',
    'runs N': `The fewest samples of each measurement (default ${DEFAULT_RUNS}). More are taken when in doubt.`,
    'label TEXT': 'Take the first number after this text.',
    'freeze PATH': 'A file, folder or glob that the harness depends on. May be repeated.',
  },
  run(call) {
    const { args, flag, option, options, workspace } = call;
    const command = args.join(' ').trim();
    if (!command || flag('lower') === flag('higher'))
      throw new UsageError('Name the harness and one direction: `pawl metric "node bench.js" --lower`.');
    const context = requireStep(workspace);
    const { run, step, facts } = context;
    if (measurementsOf(run, 'baseline').length > 0)
      throw new Refusal(
        'The harness and target are fixed once a baseline is measured. Go on with `pawl next`, or `pawl pause "WHY"` if they are wrong.',
      );
    const [target, label] = [numberOption(call, 'target'), option('label')];
    const paths = [...new Set([...freezable(context, options('freeze')), ...judgingFiles(context, command)])];
    workspace.record([
      {
        type: 'harness',
        step: step.key,
        command: storable(command),
        paths,
        key: facts.checkLine(command, run.root, run.root).key,
        better: flag('lower') ? 'lower' : 'higher',
        runs: numberOption(call, 'runs', { least: 3, most: 100, whole: true }) ?? DEFAULT_RUNS,
        attempts: numberOption(call, 'attempts', { least: 0, most: 1000, whole: true }) ?? 0,
        ...(target !== undefined && { target }),
        ...(label && { label }),
      },
    ]);
    const lead = paths.length > 0 ? [`Frozen from the baseline on: ${fewOf(paths)}.`] : [];
    return stepOutcome(workspace, { lead, sameStep: step.id });
  },
};
