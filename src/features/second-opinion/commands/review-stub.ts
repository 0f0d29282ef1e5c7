import type { Command } from '../../../system/cli/command';
import { loadBundle } from '../../../system/plugin/load-bundle';

export const review: Command = {
  name: 'review',
  usage: '[RANGE]',
  summary:
    "Ask a panel of models to review the working diff, a commit range, or the run's step when its review is due. Needs ANTHROPIC_API_KEY.",
  options: {
    task: "Review the run's current task, even before its review is due.",
    working: "Review the working diff, even when the run's review is due.",
    'file PATH': 'Judge a document in place of a diff; - is standard input. May be repeated.',
    'ask TEXT': "State the intent or a question. The verdict then does not count as the run's.",
    'model ID': 'Ask this model in place of the panel in review.panel. May be repeated.',
    'dry-run': 'Show the panel, the size and the number of calls, and send nothing.',
  },
  run: (call) => loadBundle<typeof import('../../../app/bundles/models')>('models').review(call),
};
