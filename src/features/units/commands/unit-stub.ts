import type { Command } from '../../../system/cli/command';
import { loadBundle } from '../../../system/plugin/load-bundle';

export const unit: Command = {
  name: 'unit',
  usage: '[add|send|verify|done|drop NAME] [order TEXT] [halt REASON|go]',
  summary:
    'List and audit the units of a run that coordinates. `add` briefs an owner in a worktree of its own, `send` a fresh ' +
    'one, and `verify` a verifier. `order` adds a standing order, and `halt` stops every owner until `go`.',
  options: {
    'from FILE': 'Read the brief from headings or labelled lines. The options below override it.',
    'goal TEXT': 'The outcome, in one sentence.',
    'paths TEXT': 'What the owner may change.',
    'context TEXT': 'What it cannot find out alone, or `none`.',
    'acceptance TEXT': 'What can be observed once it is done.',
    'verify TEXT': 'The commands that show it.',
    'time TEXT': 'The time limit, such as `45m`.',
    'forbid TEXT': 'What it must not do, or `none`.',
    'report TEXT': 'What its report must hold.',
    'branch NAME': 'The branch to work on. `unit/NAME` by default.',
    'remove N': 'With `order`: withdraw that standing order.',
  },
  run: (call) => loadBundle<typeof import('../../../app/bundles/shipping')>('shipping').unit(call),
};
