import { UsageError } from '../../../lib/problem/errors';
import type { Command } from '../../../system/cli/command';
import { createPlan, describePlans } from '../io/plan-files';

export const plan: Command = {
  name: 'plan',
  effect: 'moves',
  usage: '[TITLE]',
  summary: 'Create task_plan.md, findings.md and progress.md, overwriting nothing. With no title, list the plans here.',
  options: {
    'goal TEXT': 'The goal, in one sentence. By default the title.',
    'phase TEXT': 'A phase and its boxes, as "TITLE: ITEM; ITEM". Give it 3 to 7 times.',
    'lang CODE': 'en or ko. By default the language of the title.',
    'id ID': 'Use the folder .planning/ID, for one of several jobs. With no title, show that plan.',
    new: 'The same, with an id made of the date and the title.',
  },
  run({ args, flag, option, options, workspace }) {
    const title = args.join(' ').trim();
    const request = {
      title,
      id: option('id'),
      separate: flag('new'),
      language: option('lang'),
      goal: option('goal'),
      phases: options('phase'),
    };
    if (title) return createPlan(request, workspace.facts());
    if (args.length > 0 || ['goal', 'phase', 'lang', 'new'].some(flag))
      throw new UsageError('A new plan needs a title: `pawl plan "TITLE"`.');
    return describePlans(request.id, workspace.facts());
  },
};
