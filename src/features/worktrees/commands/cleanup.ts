import type { Command } from '../../../system/cli/command';
import { loadBundle } from '../../../system/plugin/load-bundle';

export const cleanup: Command = {
  name: 'cleanup',
  usage: '[--remove] [WORKTREE…]',
  summary: 'List the worktrees, with why each must stay or may go. Give paths or branches to consider only those.',
  options: { remove: 'Remove those that are clean, merged and unused. Branches are kept.' },
  run: (call) => loadBundle<typeof import('../../../app/bundles/shipping')>('shipping').cleanup(call),
};
