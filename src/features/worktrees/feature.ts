import type { Feature } from '../../system/feature';
import { cleanup } from './commands/clean-up';
import { finish } from './commands/finish';
import { lanes } from './commands/lanes';
import { worktree } from './commands/worktree';
import { confirmDiscard } from './confirm-discard';

export const worktreesFeature: Feature = {
  name: 'worktrees',
  reactions: [confirmDiscard],
  commands: [cleanup, finish, lanes, worktree],
};
