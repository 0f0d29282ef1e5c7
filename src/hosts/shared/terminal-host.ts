import validators from 'validators:./records@terminalSessionRecords';
import { join } from 'node:path';
import type { HookEvent } from '../../core/events/event';
import { type Decision, deny, reaction } from '../../core/events/reaction';
import { typedCommand } from '../../core/events/typed-command';
import type { Feature } from '../../system/feature';
import { readText } from '../../system/files';
import { type Env, pluginRoot } from '../../system/plugin/folders';
import { declaredAttended, type HookCall, type HostAdapter, isSilenced } from '../host';
import { type SessionMemory, sessionMemory } from '../session-memory';
import { running } from './subagents';

/** One payload, in terms common to the hosts. */
export interface Heard {
  readonly events: readonly HookEvent[];
  readonly agent?: HookEvent['agent'] | undefined;
  /** The answer cannot carry context, so that waits for the next one that can. */
  readonly mute?: boolean;
  /** The host has itself loaded the skill that the prompt names. */
  readonly expanded?: boolean;
  readonly reply: (decision: Decision) => object;
}

type Declared = 'name' | 'can' | 'injectsBootstrap' | 'agentTool' | 'agentType' | 'agentModel' | 'agentArguments';

/** What differs between Codex, Copilot CLI, Gemini CLI and OpenCode. */
export interface Dialect extends Pick<HostAdapter, Declared | 'failure'> {
  /** What a person types before the name of one of Pawl's commands. */
  readonly commandPrefix: string;
  readonly place: (payload: unknown, env: Env) => { session: string; cwd: string; project?: string | undefined };
  readonly hear: (payload: unknown, at: { cwd: string; env: Env; memory: SessionMemory }) => Heard | undefined;
  /** Undefined outside this host's shell. Inside, the session's id, or empty where the shell is not given it. */
  readonly shellSession: (env: Env) => string | undefined;
}

const ROLES = ['implementer', 'reviewer', 'explorer'] as const;
const ECHO_CHARS = 120;

/** Pawl cannot see what an agent makes of a further message, so a reviewer could be steered by one. */
const noMessages = reaction('open', ['before-agent'], ({ resumes, type }, { host }) =>
  resumes && !host.can.continueAgents && [host.agentType('reviewer'), host.agentType('implementer')].includes(type)
    ? deny("Pawl's agents take no further messages in this editor. Wait for its report; `pawl next` says what follows.")
    : undefined,
);

const feature: Feature = {
  name: 'terminal-hosts',
  records: { session: { validators } },
  reactions: [noMessages],
};

/** A skill's or an agent's text, without what only Claude Code fills in. */
export const plainBody = (text: string): string =>
  text
    .replace(/^---[\s\S]*?\n---\s*/, '')
    .replace(/^.*\$ARGUMENTS.*\n*/gm, '')
    .replace(/!(`pawl [^`\n]+`)/g, 'Run $1.')
    .trim();

export const shippedText = (path: string): string => plainBody(readText(join(pluginRoot, path)) ?? '');

export const promptEvent = (text: string, human = true): HookEvent => ({ kind: 'prompt', text, human });

export function stopEvent(memory: SessionMemory, message: string, continued: boolean): HookEvent {
  const background = running(memory).some(({ state }) => state === 'started');
  return { kind: 'stop', message, continued, cancelled: false, background, agentsRunning: background };
}

/** No event marks a run with nobody there, so `PAWL_ATTENDED=0` has to say so. */

/** A hold that comes back is no person's prompt. Nor is one given to an editor that an agent's shell started. */
function isTyped(text: string, dialect: Dialect, memory: SessionMemory, env: Env): boolean {
  const held = memory.all('held-with').at(-1);
  const echo = held && held.seq > memory.lastAt('prompted') && text.includes(held.text);
  return !echo && dialect.shellSession(env) === undefined;
}

/** What the model is to be told now: this event's context, and any that had to wait. */
function deliverable(memory: SessionMemory, { mute, agent }: Heard, texts: readonly (string | undefined)[]): string {
  const waiting = agent ? '' : (memory.all('postponed').at(-1)?.text ?? '');
  const text = [waiting, ...texts].filter(Boolean).join('\n');
  const left = mute ? text : '';
  if (!agent && left !== waiting) memory.add({ type: 'postponed', text: left });
  return mute ? '' : text;
}

export function terminalHost(dialect: Dialect): HostAdapter {
  const { place, hear, shellSession, commandPrefix, ...declared } = dialect;
  const names = (text: string): string =>
    text
      .replace(/(?<=^|[\s`"(])\/pawl:(?=[a-z])/g, () => commandPrefix)
      .replace(/(?<=^|[\s`"(])pawl:([a-z-]+)/g, (whole, name: string) => {
        const role = ROLES.find((each) => each === name);
        return role ? dialect.agentType(role) : whole;
      });
  const localise = (text: string): string =>
    text
      .split(/(<pawl-data>\n[\s\S]*?(?:<\/pawl-data>|$))/)
      .map((part, n) => (n % 2 === 1 ? part : names(part)))
      .join('');

  function read(payload: unknown, env: Env): HookCall | undefined {
    const { session, cwd, project } = place(payload, env);
    const memory = sessionMemory(env, session);
    const heard = cwd && !isSilenced(env) ? hear(payload, { cwd, env, memory }) : undefined;
    if (!heard) return undefined;
    const { agent, expanded, reply } = heard;
    const events = heard.events.map((event): HookEvent => {
      const own = agent ? { agent, ...event } : event;
      return own.kind === 'prompt' && own.human ? { ...own, human: isTyped(own.text, dialect, memory, env) } : own;
    });
    const name = events.map((event) => typedCommand(event)?.name).find(Boolean);
    const skill = name ? shippedText(`skills/${name}/SKILL.md`) : '';
    return {
      events: name && skill ? [...events, { kind: 'skill', name }] : events,
      place: { cwd, project, session: session || undefined, attended: declaredAttended(env) },
      answer(decision) {
        if (decision.hold && events.some(({ kind }) => kind === 'stop'))
          memory.add({ type: 'held-with', text: decision.hold.slice(0, ECHO_CHARS) });
        const context = deliverable(memory, heard, [expanded ? '' : localise(skill), decision.context]);
        return reply({ ...decision, context });
      },
    };
  }

  return {
    ...declared,
    feature,
    // Which models there are depends on the user's plan.
    models: { mechanical: 'inherit', code: 'inherit', judgement: 'inherit', hardest: 'inherit' },
    localise,
    read,
    shell(env) {
      const session = shellSession(env);
      return session === undefined ? undefined : { session: session || undefined, attended: declaredAttended(env) };
    },
  };
}
