import { resolve } from 'node:path';
import type { HookEvent } from '../../core/events/event';
import type { Decision } from '../../core/events/reaction';
import { fieldOf, textOf } from '../payload';
import { type Dialect, type Heard, promptEvent, stopEvent, terminalHost } from '../shared/terminal-host';
import { type Tools, toolEvents } from '../shared/tools';

// OpenCode has no command hooks. `hooks/opencode.mjs` runs inside it, sends these payloads and acts on the answers.

const TOOLS: Tools = {
  shell: ['bash'],
  edit: ['write', 'edit', 'multiedit', 'apply_patch', 'patch'],
  research: ['webfetch', 'websearch'],
  skill: ['skill'],
  question: ['question'],
  agent: ['task'],
};

/** OpenCode ends a command after two minutes. Pawl's checks have a limit of their own. */
const SLOW_COMMAND_MS = 3_600_000;

function answer({ permission, reason, context, notice, hold, agentInput, slow }: Decision): object {
  const { model, ...given } = agentInput ?? {};
  const input = slow ? { timeout: SLOW_COMMAND_MS } : given;
  return { context, notice, hold, input, ...(permission === 'deny' && { deny: reason }) };
}

function taskEvents(payload: unknown, before: boolean): HookEvent[] {
  const [call, input, metadata] = [textOf(payload, 'call'), fieldOf(payload, 'input'), fieldOf(payload, 'metadata')];
  const [type, resumes] = [textOf(input, 'subagent_type'), textOf(input, 'task_id')];
  if (before)
    return [
      { kind: 'before-agent', call, type, prompt: textOf(input, 'prompt'), model: '', ...(resumes && { resumes }) },
    ];
  const started = textOf(metadata, 'sessionId');
  const linked = { kind: 'after-agent', call, started, ended: false } as const;
  if (textOf(payload, 'event') === 'after') return [{ ...linked, ended: !fieldOf(metadata, 'background') }];
  const [report, continued] = [textOf(payload, 'text'), fieldOf(payload, 'continued') === true];
  return [linked, { kind: 'agent-stop', agent: { id: started, type }, report, continued }];
}

const hear: Dialect['hear'] = (payload, { cwd, memory }) => {
  const [event, name, text] = [textOf(payload, 'event'), textOf(payload, 'tool'), textOf(payload, 'text')];
  const id = textOf(payload, 'agent');
  const agent = id ? { id, type: textOf(payload, 'agentType') } : undefined;
  const heard = (events: HookEvent[], mute = false): Heard => ({ events, agent, mute, reply: answer });
  const tool = { name, input: fieldOf(payload, 'input'), cwd };

  switch (event) {
    case 'prompt': {
      // OpenCode has no event for a session that is picked up again, so the first prompt stands for its start.
      const source = memory.lastAt('opened') < 0 ? 'startup' : 'resume';
      const start = fieldOf(payload, 'first') === true ? [{ kind: 'session-start', source } as const] : [];
      return heard([...start, promptEvent(text, fieldOf(payload, 'typed') === true)]);
    }
    case 'compacted':
      return heard([{ kind: 'session-start', source: 'compact' }], true);
    case 'before':
      return heard(name === 'task' ? taskEvents(payload, true) : toolEvents(TOOLS, tool), true);
    case 'after': {
      const exit = fieldOf(fieldOf(payload, 'metadata'), 'exit');
      const result = { output: textOf(payload, 'output'), ...(typeof exit === 'number' && { exit }) };
      return heard(name === 'task' ? taskEvents(payload, false) : toolEvents(TOOLS, { ...tool, result }));
    }
    case 'reported':
      return heard(taskEvents(payload, false), true);
    case 'stop':
      return heard([stopEvent(memory, text, fieldOf(payload, 'continued') === true)], true);
    default:
      return undefined;
  }
};

export const opencode = terminalHost({
  name: 'opencode',
  can: {
    showExitCodes: true,
    showAgentResults: true,
    showSkillLoads: true,
    ask: false,
    addContext: true,
    holdStop: true,
    echoHold: true,
    rewriteInput: true,
    continueAgents: true,
    nameSession: true,
    speakToUser: true,
  },
  injectsBootstrap: true,
  commandPrefix: '/pawl:',
  agentTool: 'task',
  agentType: (role) => `pawl:${role}`,
  agentModel: () => undefined,
  agentArguments: ({ subagent_type, description, prompt }) => ({ subagent_type, description, prompt }),
  place(payload) {
    const project = textOf(payload, 'directory');
    const cwd = project && resolve(project, textOf(fieldOf(payload, 'input'), 'workdir'));
    return { session: textOf(payload, 'session'), cwd, project };
  },
  hear,
  failure: (notice) => ({ notice }),
  shellSession: (env) => env.PAWL_OPENCODE_SESSION,
});
