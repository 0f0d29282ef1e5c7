import { assignmentAt } from '../agents/dispatch';
import type { Facts } from '../run/facts';
import { openLanes } from '../run/fold';
import type { HookEvent } from './event';
import { placedCommands } from './shell-calls';

function awaits(lane: Facts, agentType: string): boolean {
  const position = lane.position();
  const taken = position?.run.dispatches.slice(-1).some(({ report }) => !report);
  return position !== undefined && !taken && assignmentAt(position, lane)?.input.subagent_type === agentType;
}

/**
 * The lanes of a parallel run that an event belongs to; none for any other event. There are several only when an agent
 * ends in the foreground, before the host has said which call started it.
 */
export function lanesOfEvent(event: HookEvent, facts: Facts): string[] {
  const run = facts.run();
  const lanes = (run ? openLanes(run) : []).flatMap((lane) => facts.ofRun(lane.run).run() ?? []);
  if (lanes.length === 0) return [];
  const at = (path: string) => lanes.filter(({ root }) => facts.repoAt(path)?.root === root);
  const having = (agent: string | undefined) =>
    lanes.filter(({ dispatches }) => agent !== undefined && dispatches.some((each) => each.agent === agent));
  const found = (): typeof lanes => {
    switch (event.kind) {
      case 'before-agent':
        if (event.resumes) return having(event.resumes);
        // A host that hides the prompt shows only the role.
        return event.prompt
          ? lanes.filter(({ id }) => event.prompt.includes(id))
          : lanes.filter(({ id }) => awaits(facts.ofRun(id), event.type)).slice(0, 1);
      case 'after-agent':
        return lanes.filter(({ dispatches }) => dispatches.some(({ call }) => call === event.call));
      case 'agent-stop':
        return having(event.agent?.id).length > 0
          ? having(event.agent?.id)
          : lanes.filter(({ dispatches }) => dispatches.some(({ agent }) => !agent));
      case 'prompt':
        // The user's word goes to the lane that waits for it.
        return event.finished
          ? having(event.finished.agent)
          : lanes.filter(({ id }) => facts.ofRun(id).position()?.current?.need.user).slice(0, 1);
      case 'before-edit':
      case 'after-edit':
        return [...having(event.agent?.id), ...at(event.path)].slice(0, 1);
      case 'before-shell':
      case 'after-shell':
        return [
          ...having(event.agent?.id),
          ...at(placedCommands(event.command, facts).at(-1)?.folder ?? facts.cwd),
        ].slice(0, 1);
      default:
        return [];
    }
  };
  return found().map(({ id }) => id);
}
