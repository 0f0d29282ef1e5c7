import { resolve } from 'node:path';
import type { HookEvent } from '../../core/events/event';
import { fieldAt, fieldOf, flagOf, textOf } from '../payload';
import { linked } from '../shared/subagents';
import {
  agentIn,
  COMPACTED,
  endingTurn,
  type Hearing,
  promptEvent,
  type Readers,
  terminalHost,
} from '../shared/terminal-host';
import { type Tools, toolEvents } from '../shared/tools';

// OpenCode has no command hooks. `hooks/opencode.mjs` runs inside it, sends these payloads and acts on the answers.

const TOOLS: Tools = {
  shell: ['bash'],
  powerShell: [],
  edit: ['write', 'edit', 'multiedit', 'apply_patch', 'patch'],
  research: ['webfetch', 'websearch'],
  skill: ['skill'],
  question: ['question'],
  agent: ['task'],
};

/** OpenCode ends a command after two minutes. Pawl's checks have a limit of their own. */
const SLOW_COMMAND_MS = 3_600_000;

function calling({ payload, input }: Hearing): HookEvent {
  const [call, type, resumes] = [textOf(payload, 'call'), textOf(input, 'subagent_type'), textOf(input, 'task_id')];
  return { kind: 'before-agent', call, type, prompt: textOf(input, 'prompt'), model: '', ...(resumes && { resumes }) };
}

const readers: Readers = {
  prompt({ payload, memory }) {
    // OpenCode has no event for a session that is picked up again, so the first prompt stands for its start.
    const source = memory.lastAt('opened') < 0 ? 'startup' : 'resume';
    const start = flagOf(payload, 'first') ? [{ kind: 'session-start', source } as const] : [];
    return { events: [...start, promptEvent(textOf(payload, 'text'), flagOf(payload, 'typed'))] };
  },
  compacted: () => COMPACTED,
  before: (hearing) => ({
    events: hearing.tool === 'task' ? [calling(hearing)] : toolEvents(TOOLS, hearing),
    mute: true,
  }),
  after(hearing) {
    const { payload, tool } = hearing;
    const [exit, background] = [fieldAt(payload, 'metadata', 'exit'), fieldAt(payload, 'metadata', 'background')];
    const result = { output: textOf(payload, 'output'), ...(typeof exit === 'number' && { exit }) };
    if (tool !== 'task') return { events: toolEvents(TOOLS, hearing, result) };
    return { events: [linked(textOf(payload, 'call'), textOf(payload, 'metadata', 'sessionId'), !background)] };
  },
  reported({ payload, input }) {
    const agent = { id: textOf(payload, 'metadata', 'sessionId'), type: textOf(input, 'subagent_type') };
    const [report, continued] = [textOf(payload, 'text'), flagOf(payload, 'continued')];
    const start = linked(textOf(payload, 'call'), agent.id);
    return { events: [start, { kind: 'agent-stop', agent, report, continued }], mute: true };
  },
  stop: (hearing) => endingTurn(hearing, textOf(hearing.payload, 'text'), 'continued'),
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
  agentTool: 'task',
  agentType: (role) => `pawl:${role}`,
  agentArguments: ({ subagent_type, description, prompt }) => ({ subagent_type, description, prompt }),
  open(payload) {
    const [event, session, tool] = [textOf(payload, 'event'), textOf(payload, 'session'), textOf(payload, 'tool')];
    const [project, input] = [textOf(payload, 'directory'), fieldOf(payload, 'input')];
    const cwd = project && resolve(project, textOf(input, 'workdir'));
    return { event, session, cwd, project, tool, input, agent: agentIn(payload, 'agent', 'agentType') };
  },
  readers,
  answer({ permission, reason, context, notice, hold, agentInput, slow }) {
    const { model, ...given } = agentInput ?? {};
    const input = slow ? { timeout: SLOW_COMMAND_MS } : given;
    return { context, notice, hold, input, ...(permission === 'deny' && { deny: reason }) };
  },
  shellSession: (env) => env.PAWL_OPENCODE_SESSION,
});
