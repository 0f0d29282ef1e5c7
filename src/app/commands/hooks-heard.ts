import type { Workspace } from '../../system/workspace/workspace';

/** A line for the user, once, when a command runs in a session where no hook has. */
export function hooksOffNotice(_workspace: Workspace): string | undefined {
  return undefined;
}
