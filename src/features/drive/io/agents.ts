import { join } from 'node:path';
import type { Role } from '../../../core/agents/dispatch';
import type { ModelRole } from '../../../core/run/host';
import { UsageError } from '../../../lib/problem';
import { oneLine } from '../../../lib/text/excerpt';
import { redact } from '../../../lib/text/redact';
import { type AgentAnswer, type AgentProgram, agentFailure } from '../../../system/agents/program';
import { readText } from '../../../system/files';
import { pluginRoot } from '../../../system/plugin/folders';
import { isOnPath, type RunOptions, runProgram } from '../../../system/process/run';
import type { Workspace } from '../../../system/workspace/workspace';

declare module '../../../system/workspace/gather-facts' {
  interface Place {
    /** How each host's program runs as an agent. Only commands are given these. */
    readonly programs?: () => ReadonlyMap<string, AgentProgram>;
  }
}

/** A host's own program, or a shell line from the user's settings. */
export interface Agent {
  readonly role: Role;
  /** Safe to print: a shell line may hold a key. */
  readonly name: string;
  readonly runs: AgentProgram | string;
}

interface AgentJob extends Pick<RunOptions, 'cwd' | 'env' | 'signal' | 'log'> {
  readonly prompt: string;
  readonly timeoutMs: number;
  readonly model?: string | undefined;
  readonly resume?: string | undefined;
  /** The run whose grants the guard goes by inside the agent. */
  readonly run?: string | undefined;
}

const MAX_OUTPUT_CHARS = 8_000_000;
/** Ends the agent's process group once Pawl is gone, which Pawl cannot do itself when it is killed outright. */
const WATCHDOG = `p=$PPID; (while kill -0 $p; do sleep .5; done; trap '' TERM; kill 0; sleep 1; kill -9 0) >/dev/null 2>&1 &`;

export const roleText = (role: Role): string =>
  (readText(join(pluginRoot, `agents/${role}.md`)) ?? '').replace(/^---[\s\S]*?\n---\s*/, '').trim();

/** The user's choice, else the editor in use, else the other role's program, else the only one that is installed. */
export function agentFor(role: Role, { place, facts }: Workspace, named?: string): Agent {
  const { env, host } = place;
  const programs = place.programs?.() ?? new Map<string, AgentProgram>();
  const { agents = {} } = facts().settings();
  const installed = [...programs].flatMap(([name, { command }]) => (isOnPath(command, env) ? [name] : []));
  const usual = [host.name, facts().run()?.start.host, agents.implementer, agents.reviewer];
  const fallback = usual.find((name) => name && programs.has(name)) ?? (installed.length === 1 ? installed[0] : '');
  const chosen = named ?? agents[role] ?? fallback;
  const setting = `set agents.${role} in your user settings to ${[...programs.keys()].join(', ')} or a command`;
  if (!chosen) throw new UsageError(`No ${role} is chosen: ${setting}.`);
  const program = programs.get(chosen);
  if (program && !installed.includes(chosen))
    throw new UsageError(`The ${role}'s program \`${program.command}\` is not on the PATH. Install it, or ${setting}.`);
  return { role, name: program ? chosen : `the ${role} command`, runs: program ?? chosen };
}

export function modelFor({ role, name }: Agent, tier: ModelRole, { place, facts }: Workspace): string | undefined {
  const own = place.registry.hosts.find((host) => host.name === name)?.models[tier];
  const model = facts().settings().agents?.[`${role}Models`]?.[tier] ?? own;
  return model === 'inherit' ? undefined : model;
}

/** One call, with the prompt on standard input. `PAWL_AGENT` tells Pawl's hooks in there to do nothing but guard. */
export async function callAgent({ role, runs }: Agent, job: AgentJob): Promise<AgentAnswer & { ms: number }> {
  const { prompt: input, model, resume, run = '', ...options } = job;
  const launch = typeof runs === 'string' ? undefined : runs.launch({ role, model, resume });
  const words = typeof runs === 'string' ? ['sh', '-c', runs] : [runs.command, ...(launch?.args ?? [])];
  const bare = typeof runs === 'string' ? runs : words;
  const marks = { PAWL_AGENT: role, PAWL_AGENT_RUN: run, PAWL_AGENT_MODEL: model ?? '', PAWL_ATTENDED: '0' };
  let stderr = '';
  const echo = (text: string, stream: 'out' | 'err'): void => {
    if (stream === 'err') stderr = (stderr + text).slice(-4000);
  };
  const command = process.platform === 'win32' ? bare : ['sh', '-c', `${WATCHDOG} exec "$@"`, 'sh', ...words];
  const env = { ...job.env, ...launch?.env, ...marks, PWD: job.cwd };
  const keepChars = MAX_OUTPUT_CHARS;
  const { exit, ended, stdout, output, ms } = await runProgram(command, { ...options, input, env, keepChars, echo });
  const answer: AgentAnswer =
    typeof runs === 'string'
      ? { message: stdout, failure: exit === 0 ? undefined : agentFailure(stderr || stdout.slice(-500)) }
      : runs.read({ stdout, stderr, exit });
  const failed = (text: string) => ({ ...answer, ms, failure: { kind: 'other', text } as const });
  if (ended === 'timed-out') return failed(`It took over ${Math.round(job.timeoutMs / 1000)} s, its time limit.`);
  if (ended !== 'exited') return failed(ended === 'interrupted' ? 'Interrupted.' : oneLine(output, 300));
  if (exit > 128 && exit < 160) return failed(`It was killed by signal ${exit - 128}.`);
  const { kind, text = '' } = answer.failure ?? {};
  if (kind) return { ...answer, ms, failure: { kind, text: `It ended with exit ${exit}: ${redact(text)}` } };
  if (stdout.length >= MAX_OUTPUT_CHARS && !launch) return failed('It printed over 8 MB.');
  return answer.message.trim() ? { ...answer, ms } : failed('It ended with no answer.');
}
