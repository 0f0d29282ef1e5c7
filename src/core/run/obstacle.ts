import { shellWord } from '../../lib/text/quote';
import type { Facts } from './facts';
import type { Run } from './fold';

/** A state of the checkout in which no gate can be judged, with the way out of it. */
export function obstacle(run: Run, facts: Facts): string | undefined {
  const repo = facts.workRepo();
  if (!repo) {
    return `The run's worktree ${run.root} is gone. \`pawl worktree\` makes it again from its branch, or \`pawl abandon\`.`;
  }
  const { branch, operation } = facts.checkout(repo);
  if (operation) {
    return `A ${operation} is in progress. Resolve its conflicts and run \`git ${operation} --continue\`, or \`git ${operation} --abort\`.`;
  }
  if (run.start.source.kind !== 'plan' || !run.branch || branch === run.branch) return undefined;
  const back = `\`git switch ${shellWord(run.branch)}\``;
  if (!branch) return `HEAD is detached. Keep any new commits with \`git branch NAME\`, then ${back}.`;
  const begun = run.closed.has('branch') || run.steps[0]?.key !== 'branch';
  return begun
    ? `The run is on ${run.branch}, but ${branch} is checked out. Run ${back}, or \`pawl resume --here\` to move the run.`
    : undefined;
}
