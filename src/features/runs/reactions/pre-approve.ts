import { join } from 'node:path';
import { reaction } from '../../../core/events/reaction';
import { pathWithin } from '../../../lib/text/paths';

/** None of these runs a check, a harness or anything else that the user's permissions should see. */
const HARMLESS = /^\s*pawl (next|status|show|lint|route|start|done|skip|decide)(\s|$)/;

export const approveOwnCommands = reaction('record', ['before-shell'], ({ command }, facts) => {
  // A substitution shows up below as a second command; these expansions can assign or run things unseen.
  if (!HARMLESS.test(command) || /\$[{[]|\$\(\(|\/dev\/(tcp|udp)/.test(command)) return undefined;
  const [only, ...others] = facts.commandsIn(command);
  const alone =
    others.length === 0 && only?.writes.length === 0 && facts.checkLine(command, facts.cwd, facts.cwd).plain;
  return alone ? { permission: 'allow' } : undefined;
});

export const approveOwnFiles = reaction('record', ['before-read'], ({ path }, facts) => {
  const { repo, pluginRoot } = facts;
  const own = [pluginRoot, ...(repo ? [join(repo.main, '.pawl', 'runs')] : [])];
  return own.some((folder) => pathWithin(folder, facts.realPath(path)) !== undefined)
    ? { permission: 'allow' }
    : undefined;
});
