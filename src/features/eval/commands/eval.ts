import type { Command } from '../../../system/cli/command';
import { loadBundle } from '../../../system/plugin/load-bundle';

export const evaluate: Command = {
  name: 'eval',
  usage: '[SKILL|CASE|PATH…]',
  summary:
    "Run a skill's cases with it and without it: by default all of this project's, or else Pawl's own. A case is evals/SKILL/CASE/prompt.md with graders/NAME.md. Needs ANTHROPIC_API_KEY.",
  options: {
    'runs N': 'Runs in each arm; 5 unless the case says otherwise.',
    'skill PATH': "Try this draft in place of the cases' own skill.",
    'model ID': 'The candidate, in place of review.evalModel.',
    'judge ID': 'The judge, in place of review.judgeModel.',
    'threshold SCORE': 'Exit 1 if a case scores less with the skill; 1 by default.',
    fresh: 'Drop the runs kept from an unfinished job.',
    'dry-run': 'Check the cases, show the size and the number of calls, and send nothing.',
  },
  run: (call) => loadBundle<typeof import('../../../app/bundles/models')>('models').evaluate(call),
};
