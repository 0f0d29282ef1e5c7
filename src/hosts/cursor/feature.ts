import validators from 'validators:./records@cursorSessionRecords';
import { deny, reaction } from '../../core/events/reaction';
import { pawlCalls, placedCommands } from '../../core/events/shell-calls';
import type { Unchecked } from '../../core/ledger/format';
import type { Feature } from '../../system/feature';

/** `pawl verdict` cannot tell who is calling it. The hook before it can. */
const reviewersOnly = reaction('record', ['before-shell'], ({ command, agent }, facts) => {
  const isVerdict = (args: readonly string[]): boolean => args[0] === 'verdict' && !args.includes('--help');
  if (facts.host.name !== 'cursor' || !pawlCalls(command, facts).some(isVerdict)) return undefined;
  // Until one of its events names a parent, a subagent is a conversation that nobody prompted.
  if (agent ? agent.type === 'reviewer' : !facts.run() && facts.sessionLog('prompted').length === 0) return undefined;
  const instead = agent ? 'Finish your own brief and report.' : 'Dispatch it as `pawl next` says.';
  return deny(`Only the reviewer records a verdict. ${instead}`);
});

/** Cursor's shell keeps its folder between commands, and its events often leave that folder out. */
const followShell = reaction('tell', ['after-shell'], ({ command, agent }, facts) => {
  const moves = facts.host.name === 'cursor' && /^\s*cd\s/.test(command);
  const cwd = moves ? placedCommands(command, facts).at(-1)?.folder : undefined;
  return cwd && facts.exists(cwd) ? { session: [{ type: 'shell-moved', agent: agent?.id ?? '', cwd }] } : undefined;
});

/** In format 1, Cursor had records of its own for what other hosts now share. */
function upgrade({ prompt, ended, shown, ...record }: Unchecked): Unchecked[] | undefined {
  if (record.type === 'owed') return [{ ...record, type: 'postponed' }];
  const state = shown ? 'told' : ended ? 'stopped' : 'called';
  return record.type === 'task' ? [{ ...record, type: 'subagent', key: prompt, state }] : undefined;
}

export const cursorFeature: Feature = {
  name: 'cursor',
  records: { session: { validators, upgrade } },
  reactions: [reviewersOnly, followShell],
};
