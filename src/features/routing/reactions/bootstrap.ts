import { join } from 'node:path';
import { reaction } from '../../../core/events/reaction';

/** Subagents get their brief and nothing else, or they would start planning again. */
export const bootstrap = reaction('open', ['session-start'], ({ agent }, facts) => {
  if (agent) return undefined;
  const skill = facts.read(join(facts.pluginRoot, 'skills/using-pawl/SKILL.md')) ?? '';
  const opened = { type: 'opened', host: facts.host.name, attended: facts.attended() } as const;
  return {
    session: [opened],
    ...(facts.host.injectsBootstrap && { context: skill.replace(/^---[\s\S]*?\n---\s*/, '').trim() }),
  };
});
