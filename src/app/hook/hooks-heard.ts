import { existsSync, readdirSync, statSync } from 'node:fs';
import { basename, join } from 'node:path';
import type { EventKind } from '../../core/events/event';
import { reaction } from '../../core/events/reaction';
import { type Facts, isSwitchedOff } from '../../core/run/facts';
import { isSilenced } from '../../hosts/host';
import { sessionMemory } from '../../hosts/session-memory';
import { sessionsFolder } from '../../system/ledger/sessions';
import type { Env } from '../../system/plugin/folders';

const HOOKS = {
  'session-start': 'session start',
  prompt: 'prompt',
  'before-shell': 'before a command',
  'after-shell': 'after a command',
  'before-edit': 'before an edit',
  'before-agent': 'before a subagent',
  'agent-stop': 'end of a subagent',
  stop: 'stop',
} satisfies Partial<Record<EventKind, string>>;

type Kind = keyof typeof HOOKS;
const KINDS = Object.keys(HOOKS) as Kind[];

/** The first of each kind is enough to show that the host sends it. */
export const noteHook = reaction('later', KINDS, ({ kind }, facts) =>
  facts.sessionLog('fired').some(({ hook }) => hook === kind)
    ? undefined
    : { session: [{ type: 'fired', hook: kind }] },
);

function latestSession(env: Env): string | undefined {
  const folder = sessionsFolder(env);
  return (existsSync(folder) ? readdirSync(folder) : [])
    .filter((name) => name.endsWith('.jsonl'))
    .map((name) => ({ id: basename(name, '.jsonl'), at: statSync(join(folder, name)).mtimeMs }))
    .sort((a, b) => b.at - a.at)
    .find(({ id }) => sessionMemory(env, id).lastAt('opened') >= 0)?.id;
}

/** An agent's command was preceded by the hook that guards it, unless the hooks are off. */
const isUnguarded = ({ session, sessionLog }: Facts, env: Env): boolean =>
  session !== undefined &&
  !isSilenced(env) &&
  !isSwitchedOff(sessionLog) &&
  sessionLog('fired').length + sessionLog('opened').length === 0;

const UNGUARDED = 'No Pawl hook has run in this session, so the guard is off and nothing is enforced.';

/** With no hook to speak through, a command has to say it. */
export const hooksOffNotice = (facts: Facts, env: Env): string | undefined =>
  isUnguarded(facts, env) ? `${UNGUARDED} Tell the user. \`pawl doctor\` looks for the cause.` : undefined;

/** Which kinds of hook have fired in this session, or from a terminal in the latest. */
export function hooksHeard(facts: Facts, env: Env): string {
  if (isSilenced(env)) return `silenced by PAWL=${env.PAWL}`;
  if (isUnguarded(facts, env))
    throw new Error(`${UNGUARDED} The editor's settings may disable hooks, or it may not find \`node\`.`);
  const id = facts.session ?? latestSession(env);
  if (!id) return 'none has run yet; start a new editor session';
  const memory = sessionMemory(env, id);
  if (isSwitchedOff(memory.all)) return 'silenced by /pawl:off; /pawl:on undoes that';
  const fired = memory.all('fired').map(({ hook }) => hook);
  const list = (wanted: boolean): string =>
    KINDS.filter((kind) => fired.includes(kind) === wanted)
      .map((kind) => HOOKS[kind])
      .join(', ') || 'none';
  const opened = memory.all('opened').at(-1);
  const which = facts.session ? 'this session' : `the latest session (${opened?.host}, ${opened?.at.slice(0, 19)}Z)`;
  const seen = `in ${which}, fired: ${list(true)}; not yet seen: ${list(false)}`;
  if (fired.includes('after-shell') && !fired.includes('before-shell'))
    throw new Error(`commands ran with no hook before them, so the guard is off; ${seen}`);
  return seen;
}
