import type { HookEvent } from '../../../core/events/event';
import { reaction } from '../../../core/events/reaction';
import { pawlCalls } from '../../../core/events/shell-calls';
import { activeRun, type Facts } from '../../../core/run/facts';
import type { Run } from '../../../core/run/fold';

/** Opened or resumed by this host's agent, whose shell had no session id to give it. */
const isOwnerless = (run: Run, facts: Facts): boolean => !run.session && run.host === facts.host.name;

function claims(event: HookEvent<'before-shell' | 'after-shell' | 'before-agent'>, run: Run, facts: Facts): boolean {
  // Here `pawl next` prints the worktree's run in any session, and one that dispatches its brief is carrying it on.
  if (event.kind === 'before-agent') return !facts.host.can.showAgentResults && event.prompt.includes(run.id);
  if (!isOwnerless(run, facts)) return false;
  const names = pawlCalls(event.command, facts).map(([name]) => name);
  if (names.includes('start') || names.includes('resume')) return event.kind === 'after-shell';
  // The event after `pawl start` was missed. The session that goes on with the run takes it.
  return names.length > 0 && run.root === facts.repo?.root && !activeRun(facts);
}

/** Where the agent's shell has no session id, a run is bound to its session here. */
export const adoptRun = reaction('open', ['before-shell', 'after-shell', 'before-agent'], (event, facts) => {
  const mentioned = (event.kind === 'before-agent' ? event.prompt : event.command).includes('pawl');
  if (event.agent || !facts.session || !mentioned) return undefined;
  const run = facts
    .otherRuns()
    .findLast((other) => other.phase === 'open' && !other.start.parent && claims(event, other, facts));
  return run && { adopt: run.id };
});
