import type { HookEvent } from '../core/events/event';
import type { Decision } from '../core/events/reaction';
import type { HostProfile } from '../core/run/host';
import type { Feature } from '../system/feature';
import type { Env } from '../system/plugin/folders';
import type { Place } from '../system/workspace/gather-facts';

/** A person's terminal, or an agent that has a shell and no hooks. */
export const noHost: HostProfile = {
  name: 'none',
  can: {
    showExitCodes: false,
    showAgentResults: false,
    showSkillLoads: false,
    ask: false,
    addContext: false,
    holdStop: false,
    echoHold: false,
    rewriteInput: false,
    continueAgents: false,
    nameSession: false,
    speakToUser: false,
  },
  injectsBootstrap: false,
  agentTool: 'Agent',
  agentType: (agent) => `pawl:${agent}`,
  models: { mechanical: 'haiku', code: 'sonnet', judgement: 'sonnet', hardest: 'opus' },
  agentModel: (wanted) => (wanted === 'inherit' ? undefined : wanted),
  agentArguments: (input) => input,
  localise: (text) => text,
};

/** One hook call, read: what happened, where, and how to put a decision in the host's own words. */
export interface HookCall {
  /** Usually one. A host may leave Pawl to infer an event that it does not send. */
  readonly events: readonly HookEvent[];
  readonly place: Omit<Place, 'env' | 'host' | 'registry'>;
  readonly answer: (decision: Decision) => object;
}

export interface HostAdapter extends HostProfile {
  /** Records and reactions that only this host needs. */
  readonly feature?: Feature;
  /** Undefined for a payload that is none of Pawl's business. */
  readonly read: (payload: unknown, env: Env) => HookCall | undefined;
  /** Ways to be called other than once for each event, by the launcher's flag. */
  readonly transports?: Readonly<Record<string, Transport>>;
  /** The answer that lets the action through and tells the user that the hook failed. */
  readonly failure: (message: string) => object;
  /** What the environment of the agent's shell says, if this host started it. */
  readonly shell: (env: Env) => Pick<Place, 'session' | 'attended'> | undefined;
}

/** Does work on which the answer does not depend: at once, or before the next event. */
export type Later = (work: () => void) => void;

/** Takes payloads from the host and gives it the answers. `input` reads one payload from standard input. */
export type Transport = (
  env: Env,
  answer: (read: () => unknown, later?: Later) => object,
  input: () => unknown,
) => void;

export const isSilenced = (env: Env): boolean => /^(off|0|false)$/i.test(env.PAWL ?? '');

/** What `PAWL_ATTENDED` says of the session, or else the host's own variable. */
export function declaredAttended(env: Env, hostSays?: string): boolean | undefined {
  const value = env.PAWL_ATTENDED || hostSays;
  return value ? value !== '0' : undefined;
}
