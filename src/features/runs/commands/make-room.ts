import { activeRun, type Facts } from '../../../core/run/facts';
import type { Run } from '../../../core/run/fold';
import type { StartRequest } from '../../../core/run/source';
import { artifactKind } from '../../../core/run/step-document';
import { Refusal } from '../../../lib/problem/errors';
import type { Workspace } from '../../../system/workspace/workspace';

/** A shell with no session id can tell only which host a run belongs to. */
export const isCallers = (run: Run, { session, host }: Facts): boolean =>
  session ? run.session === session : run.host === host.name;

/**
 * A session has one run at a time, unless that run's job is to start others, or its last step was this plan. Returns the
 * open run if the new steps are to become its own.
 */
export function makeRoom(
  workspace: Workspace,
  { target, isFile, modes }: Pick<StartRequest, 'target' | 'isFile' | 'modes'>,
  mayGrow: boolean,
): Run | undefined {
  const same = activeRun(workspace.facts());
  if (
    same?.start.source.name === target &&
    `${same.start.modes}` !== `${modes}` &&
    same.dispatches.length === 0 &&
    workspace.facts().changedSince(same.start.base).length === 0
  ) {
    workspace.record([
      { type: 'ended', state: 'abandoned', reason: 'Started again in another mode, before any work.', tree: '' },
    ]);
  }
  const current = activeRun(workspace.facts()) && workspace.facts().position()?.current;
  const wantsPlan = current?.unmet.some((gate) => gate.name === 'artifact' && artifactKind(gate) === 'plan');
  if (current && wantsPlan && isFile) workspace.record([{ type: 'named', step: current.step.key, path: target }]);
  if (current) workspace.settle();
  const facts = workspace.facts();
  const open = activeRun(facts);
  const twin = [...(open ? [open] : []), ...facts.otherRuns()].find(
    ({ start, root }) => isFile && start.source.name === target && root === facts.repo?.root,
  );
  if (twin) {
    const next = twin === open ? '`pawl next`' : `\`pawl resume --run ${twin.id}\``;
    throw new Refusal(
      `${target} already has an open run. Go on with ${next}, or end it with \`pawl abandon --run ${twin.id}\`.`,
    );
  }
  // At a terminal, a run that belongs to an editor session is no obstacle.
  if (!open || !isCallers(open, facts) || open.start.nests || (open.root !== facts.repo?.root && !facts.session))
    return undefined;
  const canGrow = open.start.source.kind === 'playbook' && open.start.source.name !== target && !wantsPlan;
  if (canGrow && mayGrow) return open;
  const grow = canGrow ? ' If this is the same work and it has turned out larger, add `--grow`.' : '';
  const missing = wantsPlan ? `${facts.position()?.current?.need.missing.join('\n')}\n` : '';
  throw new Refusal(
    `${missing}The run of ${open.start.source.name} is still open. Go on with \`pawl next\`, or \`pawl pause\` or \`pawl abandon\` it first.${grow}`,
  );
}
