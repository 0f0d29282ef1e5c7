import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Decision } from '../../core/events/reaction';
import { orElse } from '../../lib/problem';
import { digest } from '../../lib/text/digest';
import { type Env, homeFolder } from '../../system/plugin/folders';
import { fieldOf, listOf, textOf } from '../payload';
import {
  callingAgent,
  collect,
  endOf,
  link,
  linked,
  messageTo,
  returned,
  running,
  stopping,
  subagents,
} from '../shared/subagents';
import {
  agentIn,
  COMPACTED,
  endingTurn,
  type Heard,
  type Hearing,
  promptEvent,
  type Readers,
  starting,
  terminalHost,
} from '../shared/terminal-host';
import { BY_NAME, reachingPawl, type Tools, toolEvents } from '../shared/tools';

export const TOOLS: Tools = {
  shell: ['bash', 'powershell'],
  powerShell: ['powershell'],
  edit: ['create', 'edit', 'str_replace_editor', 'apply_patch'],
  research: ['web_fetch', 'web_search'],
  skill: ['skill'],
  question: ['ask_user'],
  agent: ['task', 'read_agent', 'write_agent'],
};

export const copilotFolder = (env: Env): string => env.COPILOT_HOME || join(homeFolder(env), '.copilot');

const TYPED_SKILL = /^The user explicitly invoked the "(\/pawl:[\w-]+)" skill\./;
/** The model can schedule a prompt, and these openings are the only sign that no person typed one. */
const NOT_TYPED = /^\s*(<system_notification>|\[Scheduled prompt)/;
/** The host adds this line last, so a command's own output cannot stand in for it. */
const EXITED = /\n?<[^<>\n]*(?:completed|exited) with exit code (\d+)>\s*$/;

/** After half a minute a command goes to the background, and waiting for it costs turns. */
const SLOW_SECONDS = 600;

function lastMessage(transcript: string): string {
  const text = readFileSync(transcript, 'utf8');
  const [line = ''] = text.slice(text.lastIndexOf('{"type":"assistant.message"')).split('\n', 1);
  return textOf(JSON.parse(line), 'data', 'content');
}

function prompted({ payload, memory, agent }: Hearing): Heard | undefined {
  const text = textOf(payload, 'prompt');
  if (agent) {
    // Another plugin may have put its own text before the prompt.
    const ofType = running(memory).find(({ role, state }) => role === agent.type && state === 'called');
    const called = link(memory, agent.id, digest(text)) ?? link(memory, agent.id, ofType?.key);
    return called && { events: [linked(called.call, agent.id)], agent: undefined, mute: true };
  }
  const [, command] = text.match(TYPED_SKILL) ?? [];
  const rest = text.match(/\nARGUMENTS: ([\s\S]*)\n<\/skill-context>\s*$/)?.[1] ?? '';
  const prompt = command ? promptEvent(`${command} ${rest}`.trim()) : promptEvent(text, !NOT_TYPED.test(text));
  return { events: [...collect(memory), prompt], expanded: Boolean(command) };
}

/** This older tool also shows files. */
const onlyViews = ({ tool, input }: Hearing): boolean =>
  tool === 'str_replace_editor' && textOf(input, 'command') === 'view';

function beforeTool(hearing: Hearing): Heard | undefined {
  const { tool, input, memory } = hearing;
  if (tool === 'task') return callingAgent(hearing, 'agent_type');
  if (tool === 'read_agent' || onlyViews(hearing)) return undefined;
  if (tool === 'write_agent') {
    const named = [textOf(input, 'agent_id'), ...listOf(input, 'agent_ids')];
    const to = textOf(input, 'scope')
      ? running(memory)
      : subagents(memory).filter(({ agent }) => named.includes(agent));
    return { events: to.map((each) => messageTo(each)) };
  }
  const changed = reachingPawl(TOOLS, hearing, BY_NAME);
  return {
    events: toolEvents(TOOLS, hearing),
    conclude: ({ slow }) => (slow ? { ...Object(changed ?? input), initial_wait: SLOW_SECONDS } : changed),
  };
}

function afterTool(hearing: Hearing): Heard | undefined {
  const { payload, tool, input, memory } = hearing;
  const text = textOf(payload, 'toolResult', 'textResultForLlm');
  if (tool === 'task' || tool === 'read_agent') {
    // In the foreground the task is over, even if its agent failed or was of a type that has no stop event.
    const silent = tool === 'task' && textOf(input, 'mode') !== 'background' && returned(hearing);
    return { events: [...(silent ? [endOf(silent, text)] : []), ...collect(memory)] };
  }
  const exit = text.match(EXITED)?.[1];
  const result = { output: text.replace(EXITED, ''), ...(exit && { exit: Number(exit) }) };
  return onlyViews(hearing) ? undefined : { events: toolEvents(TOOLS, hearing, result) };
}

const readers: Readers = {
  sessionStart: starting,
  preCompact: ({ agent }) => (agent ? undefined : COMPACTED),
  userPromptSubmitted: prompted,
  preToolUse: beforeTool,
  postToolUse: afterTool,
  postToolUseFailure: afterTool,
  subagentStop: (hearing) => stopping(hearing, textOf(hearing.payload, 'response')),
  agentStop(hearing) {
    if (hearing.agent) return undefined;
    const message = orElse(() => lastMessage(textOf(hearing.payload, 'transcriptPath')), '');
    return endingTurn(hearing, message);
  },
};

function answer({ permission, reason, context, notice, hold }: Decision, _?: string, modifiedArgs?: object): object {
  const said = {
    ...(permission && { permissionDecision: permission, permissionDecisionReason: reason }),
    ...(modifiedArgs && { modifiedArgs }),
    ...(context && { additionalContext: context }),
    ...(hold && { decision: 'block', reason: hold }),
  };
  // A line of progress is all that a hook can show the user, and an answer is one line.
  return notice && Object.keys(said).length === 0 ? { type: 'progress', message: notice } : said;
}

export const copilot = terminalHost({
  name: 'copilot',
  can: {
    showExitCodes: true,
    showAgentResults: true,
    showSkillLoads: true,
    // Also under `--allow-all`. With nobody there, the host refuses the action.
    ask: true,
    addContext: true,
    holdStop: true,
    echoHold: true,
    rewriteInput: true,
    continueAgents: false,
    nameSession: true,
    speakToUser: true,
  },
  injectsBootstrap: true,
  agentTool: 'task',
  agentType: (role) => `pawl:${role}`,
  agentArguments: ({ subagent_type, description, prompt }) => ({
    agent_type: subagent_type,
    name: description.replace(/\W+/g, '-'),
    description,
    prompt,
  }),
  open(payload, env) {
    const args = fieldOf(payload, 'toolArgs');
    return {
      // Payloads do not name their event, so each hook's definition does.
      event: env.PAWL_EVENT ?? '',
      session: textOf(payload, 'parentAgentId') || textOf(payload, 'sessionId'),
      cwd: textOf(payload, 'cwd'),
      project: env.COPILOT_PROJECT_DIR,
      tool: textOf(payload, 'toolName'),
      input: typeof args === 'string' ? orElse(() => JSON.parse(args), args) : args,
      agent: agentIn(payload, 'agentId', 'agentType'),
    };
  },
  readers,
  answer,
  shellSession(env) {
    const id = env.COPILOT_AGENT_SESSION_ID;
    // A subagent's shell has an id of its own, which no hook sees and which has no folder.
    return id && (existsSync(join(copilotFolder(env), 'session-state', id)) ? id : '');
  },
});
