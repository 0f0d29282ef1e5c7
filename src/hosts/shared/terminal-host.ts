import validators from 'validators:./records@terminalSessionRecords';
import { join } from 'node:path';
import type { HookEvent } from '../../core/events/event';
import { type Decision, deny, reaction } from '../../core/events/reaction';
import { typedCommand } from '../../core/events/typed-command';
import { unique } from '../../lib/list';
import type { Feature } from '../../system/feature';
import { readText } from '../../system/files';
import { type Env, pluginRoot } from '../../system/plugin/folders';
import { declaredAttended, type HookCall, type HostAdapter, isSilenced } from '../host';
import { fieldOf, flagOf, textOf } from '../payload';
import { type SessionMemory, sessionMemory } from '../session-memory';
import { running, subagents } from './subagents';

/** What every host's payload holds, under its own names. */
interface Envelope {
  readonly event: string;
  readonly session: string;
  readonly cwd: string;
  readonly project?: string | undefined;
  readonly tool: string;
  readonly input: unknown;
  readonly agent?: HookEvent['agent'] | undefined;
}

export interface Hearing extends Envelope {
  readonly payload: unknown;
  readonly env: Env;
  /** That of the conversation which the user sees. */
  readonly memory: SessionMemory;
}

/** What a payload means. */
export interface Heard {
  readonly events: readonly HookEvent[];
  /** Who acts, where that is not whom the payload names. */
  readonly agent?: HookEvent['agent'] | undefined;
  /** The answer cannot carry context, so that waits for the next one that can. */
  readonly mute?: boolean;
  /** Context that the answer carries even so. */
  readonly brief?: string;
  /** The host has itself loaded the skill that the prompt names. */
  readonly expanded?: boolean;
  /** Remembers what was decided, and gives the tool's new input if it has one. */
  readonly conclude?: (decision: Decision) => object | undefined;
}

/** By the host's names for its events. */
export type Readers = Readonly<Record<string, (hearing: Hearing) => Heard | undefined>>;

type Declared = 'name' | 'can' | 'injectsBootstrap' | 'agentTool' | 'agentType' | 'agentArguments';

/** What differs between Codex, Copilot CLI, Gemini CLI and OpenCode. */
interface Dialect extends Pick<HostAdapter, Declared>, Partial<Pick<HostAdapter, 'agentModel'>> {
  /** What a person types before the name of one of Pawl's commands, if not `/pawl:`. */
  readonly commandPrefix?: string;
  readonly open: (payload: unknown, env: Env) => Envelope;
  readonly readers: Readers;
  readonly answer: (decision: Decision, event?: string, newInput?: object) => object;
  /** Undefined outside this host's shell. Inside, the session's id, or empty where the shell is not given it. */
  readonly shellSession: (env: Env) => string | undefined;
}

export const ROLES = ['implementer', 'reviewer', 'explorer'] as const;
/** Which models there are depends on the user's plan. */
export const INHERITED = { mechanical: 'inherit', code: 'inherit', judgement: 'inherit', hardest: 'inherit' };
const ECHO_CHARS = 120;

/** Pawl cannot see what an agent makes of a further message, so a reviewer could be steered by one. */
const noMessages = reaction('open', ['before-agent'], ({ resumes, type }, { host }) =>
  resumes && !host.can.continueAgents && [host.agentType('reviewer'), host.agentType('implementer')].includes(type)
    ? deny("Pawl's agents take no further messages in this editor. Wait for its report; `pawl next` says what follows.")
    : undefined,
);

const feature: Feature = { name: 'terminal-hosts', records: { session: { validators } }, reactions: [noMessages] };

/** A skill's or an agent's text, without what only Claude Code fills in. */
export const plainBody = (text: string): string =>
  text
    .replace(/^---[\s\S]*?\n---\s*/, '')
    .replace(/^.*\$ARGUMENTS.*\n*/gm, '')
    .replace(/!(`pawl [^`\n]+`)/g, 'Run $1.')
    .trim();

export const shippedText = (path: string): string => plainBody(readText(join(pluginRoot, path)) ?? '');

/** Rewords Pawl's own sentences. Quoted data is left as it is, even when it is cut short. */
export const outsideData = (text: string, reword: (part: string) => string): string =>
  text
    .split(/(<pawl-data>\n[\s\S]*?(?:<\/pawl-data>|$))/)
    .map((part, n) => (n % 2 === 1 ? part : reword(part)))
    .join('');

/** The names that several hosts took over from Claude Code. */
export const usualEnvelope = (payload: unknown): Envelope => ({
  event: textOf(payload, 'hook_event_name'),
  session: textOf(payload, 'session_id'),
  cwd: textOf(payload, 'cwd'),
  tool: textOf(payload, 'tool_name'),
  input: fieldOf(payload, 'tool_input'),
});

export const agentIn = (payload: unknown, idField: string, typeField: string): HookEvent['agent'] =>
  textOf(payload, idField) ? { id: textOf(payload, idField), type: textOf(payload, typeField) } : undefined;

export const promptEvent = (text: string, human = true): HookEvent => ({ kind: 'prompt', text, human });

export function starting({ payload }: Hearing): Heard {
  const source = (['resume', 'clear', 'compact'] as const).find((each) => each === textOf(payload, 'source'));
  return { events: [{ kind: 'session-start', source: source ?? 'startup' }] };
}

export const COMPACTED: Heard = { events: [{ kind: 'session-start', source: 'compact' }], mute: true };

export function endingTurn({ payload, memory }: Hearing, message: string, flag = 'stop_hook_active'): Heard {
  const [continued, background] = [flagOf(payload, flag), running(memory).some(({ state }) => state === 'started')];
  return {
    events: [{ kind: 'stop', message, continued, cancelled: false, background, agentsRunning: background }],
    mute: true,
    conclude({ hold }) {
      if (hold) memory.add({ type: 'held-with', text: hold.slice(0, ECHO_CHARS) });
    },
  };
}

/** The skill that a person's prompt names, if Pawl has it. */
export function typedSkill(events: readonly HookEvent[]): { events: HookEvent[]; text: string } {
  const name = events.map((event) => typedCommand(event)?.name).find(Boolean);
  const text = name ? shippedText(`skills/${name}/SKILL.md`) : '';
  return { events: name && text ? [{ kind: 'skill', name }] : [], text };
}

/** What the model is to be told now, with what had to wait. An event that is `mute` makes all of it wait. */
export function deliverable(memory: SessionMemory, mute: boolean, texts: readonly (string | undefined)[]): string {
  const waiting = memory.all('postponed').at(-1)?.text ?? '';
  const text = unique([waiting, ...texts])
    .filter(Boolean)
    .join('\n');
  const left = mute ? text : '';
  if (left !== waiting) memory.add({ type: 'postponed', text: left });
  return mute ? '' : text;
}

export function terminalHost(dialect: Dialect): HostAdapter {
  const { open, readers, answer, shellSession, commandPrefix = '/pawl:', ...declared } = dialect;
  const localise = (text: string): string =>
    outsideData(text, (part) =>
      part.replace(/(?<=^|[\s`"(])(\/?)pawl:([a-z][a-z-]*)/g, (whole, slash: string, name: string) => {
        const role = ROLES.find((each) => each === name);
        return slash ? commandPrefix + name : role ? dialect.agentType(role) : whole;
      }),
    );

  /** A hold that comes back is no person's prompt. Nor is one given to an editor that an agent's shell started. */
  function isTyped(text: string, { memory, env }: Hearing): boolean {
    const held = memory.all('held-with').at(-1);
    const echo = held && held.seq > memory.lastAt('prompted') && text.includes(held.text);
    return !echo && shellSession(env) === undefined;
  }

  function read(payload: unknown, env: Env): HookCall | undefined {
    const envelope = open(payload, env);
    const { event, session, cwd, project, agent: named } = envelope;
    if (!cwd || isSilenced(env) || !Object.hasOwn(readers, event)) return undefined;
    const memory = sessionMemory(env, session);
    const hearing = { ...envelope, payload, env, memory };
    const heard = readers[event]?.(hearing);
    if (!heard) return undefined;
    // A host may not know the role that Pawl gave an agent.
    const role = named && subagents(memory).findLast((each) => each.agent === named.id)?.role;
    const agent = 'agent' in heard ? heard.agent : named && { id: named.id, type: role || named.type };
    const events = heard.events.map((each): HookEvent => {
      const own = agent ? { agent, ...each } : each;
      return own.kind === 'prompt' && own.human ? { ...own, human: isTyped(own.text, hearing) } : own;
    });
    const skill = typedSkill(events);
    return {
      events: [...events, ...skill.events],
      // No event marks a run with nobody there, so `PAWL_ATTENDED=0` has to say so.
      place: { cwd, project, session: session || undefined, attended: declaredAttended(env) },
      answer(decision) {
        const newInput = heard.conclude?.(decision);
        const texts = [skill.text && !heard.expanded ? localise(skill.text) : '', decision.context];
        // What waits is for the main agent.
        const context = deliverable(agent ? sessionMemory(env, '') : memory, heard.mute ?? false, texts);
        const said = { ...decision, context: heard.brief ?? context };
        return answer(said, event, decision.permission === 'deny' ? undefined : newInput);
      },
    };
  }

  return {
    agentModel: () => undefined,
    ...{ ...declared, feature, models: INHERITED, localise, read },
    failure: (notice) => answer({ notice }),
    shell(env) {
      const session = shellSession(env);
      return session === undefined ? undefined : { session: session || undefined, attended: declaredAttended(env) };
    },
  };
}
