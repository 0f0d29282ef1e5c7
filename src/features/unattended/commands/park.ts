import { entriesOf } from '../../../core/run/fold';
import { UsageError } from '../../../lib/problem/errors';
import { clip, oneLine } from '../../../lib/text/excerpt';
import type { Command } from '../../../system/cli/command';
import { requireStep } from '../../../system/cli/run-access';

export const park: Command = {
  name: 'park',
  effect: 'moves',
  usage: 'QUESTION --option A --option B --default A',
  summary: "Leave a question for the user, and go on with the default. It heads the run's report.",
  options: {
    'option TEXT': 'A possible answer. May be repeated.',
    'default TEXT': 'The answer that the run goes on with. Choose one that is easy to take back.',
  },
  run({ args, option, options: given, workspace }) {
    const question = clip(args.join(' ').trim(), 2000);
    const fallback = clip(option('default')?.trim() ?? '', 500);
    const options = [...new Set([...given('option').map((text) => clip(text.trim(), 500)), fallback])].filter(Boolean);
    if (!question || !fallback || options.length < 2)
      throw new UsageError(
        'A question needs two options and a default: `pawl park "QUESTION" --option A --option B --default A`.',
      );
    const { run, step } = requireStep(workspace);
    const repeated = entriesOf(run, 'parked').some((each) => each.question === question && each.fallback === fallback);
    if (!repeated) workspace.record([{ type: 'parked', step: step.key, question, options, fallback }]);
    return { json: { question, options, default: fallback }, text: `Parked. Go on with: ${oneLine(fallback)}` };
  },
};
