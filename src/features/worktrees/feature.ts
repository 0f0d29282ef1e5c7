import type { Feature } from '../../system/feature';
import { cleanup } from './commands/clean-up';
import { finish } from './commands/finish';
import { lanes } from './commands/lanes';
import { worktree } from './commands/worktree';
import { confirmFinish } from './confirm-finish';
import { followOriginals } from './io/documents';

export const worktreesFeature: Feature = {
  name: 'worktrees',
  reactions: [confirmFinish],
  prepare: followOriginals,
  commands: [cleanup, finish, lanes, worktree],
};
