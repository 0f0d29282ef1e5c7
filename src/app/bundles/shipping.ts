export { pr } from '../../features/pull-requests/commands/pr';
export { unit } from '../../features/units/commands/unit';
export { cleanup } from '../../features/worktrees/commands/clean-up';
