import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { HookEvent } from '../../core/events/event';
import type { Decision } from '../../core/events/reaction';
import { orElse } from '../../lib/problem/errors';
import { digest } from '../../lib/text/digest';
import { type Env, homeFolder } from '../../system/plugin/folders';
import { fieldOf, listOf, textOf } from '../payload';
import type { SessionMemory } from '../session-memory';
import { BY_NAME, isOnPath, withLauncher } from '../shared/launcher';
import { admit, collect, link, markStopped, newCallId, remember, running, subagents } from '../shared/subagents';
import { type Dialect, type Heard, promptEvent, stopEvent, terminalHost } from '../shared/terminal-host';
import { type Tools, toolEvents } from '../shared/tools';

export const TOOLS: Tools = {
  shell: ['bash', 'powershell'],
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

/** A line of progress is all that a hook can show the user, and an answer is one line. */
const progress = (message: string): object => ({ type: 'progress', message });

function answer({ permission, reason, context, notice, hold }: Decision, modifiedArgs?: object): object {
  const said = {
    ...(permission && { permissionDecision: permission, permissionDecisionReason: reason }),
    ...(modifiedArgs && permission !== 'deny' && { modifiedArgs }),
    ...(context && { additionalContext: context }),
    ...(hold && { decision: 'block', reason: hold }),
  };
  return notice && Object.keys(said).length === 0 ? progress(notice) : said;
}

function lastMessage(transcript: string): string {
  const text = readFileSync(transcript, 'utf8');
  const [line = ''] = text.slice(text.lastIndexOf('{"type":"assistant.message"')).split('\n', 1);
  return textOf(fieldOf(JSON.parse(line), 'data'), 'content');
}

function prompted(text: string, memory: SessionMemory): Heard {
  const [, command] = text.match(TYPED_SKILL) ?? [];
  const rest = text.match(/\nARGUMENTS: ([\s\S]*)\n<\/skill-context>\s*$/)?.[1] ?? '';
  const prompt = command ? promptEvent(`${command} ${rest}`.trim()) : promptEvent(text, !NOT_TYPED.test(text));
  return { events: [...collect(memory), prompt], expanded: Boolean(command), reply: answer };
}

function beforeTask(input: unknown, memory: SessionMemory): Heard {
  const [call, type, prompt] = [newCallId(), textOf(input, 'agent_type'), textOf(input, 'prompt')];
  return {
    events: [{ kind: 'before-agent', call, type, prompt, model: textOf(input, 'model') }],
    reply(decision) {
      const { subagent_type: agent_type = type, prompt: sent = prompt } = decision.agentInput ?? {};
      admit(memory, { call, role: type, key: digest(sent) }, decision);
      return answer(decision, decision.agentInput && { ...Object(input), agent_type, prompt: sent });
    },
  };
}

/** In the foreground the task is over, even if its agent failed or was of a type that has no stop event. */
function afterTask(input: unknown, report: string, memory: SessionMemory): HookEvent[] {
  const key = digest(textOf(input, 'prompt'));
  const silent = running(memory).findLast((each) => each.key === key);
  if (!silent || textOf(input, 'mode') === 'background') return collect(memory);
  const agent = { id: silent.agent ?? silent.call, type: silent.role };
  remember(memory, { ...silent, agent: agent.id, state: 'stopped' });
  return [{ kind: 'agent-stop', agent, report, continued: true }, ...collect(memory)];
}

function messages(input: unknown, memory: SessionMemory): HookEvent[] {
  const named = [textOf(input, 'agent_id'), ...listOf(input, 'agent_ids')];
  return (
    textOf(input, 'scope') ? running(memory) : subagents(memory).filter(({ agent }) => named.includes(agent))
  ).map(({ role, agent, call }) => ({
    kind: 'before-agent',
    call,
    type: role,
    prompt: '',
    model: '',
    resumes: agent ?? call,
  }));
}

const hear: Dialect['hear'] = (payload, { cwd, env, memory }) => {
  const [name, id, args] = [textOf(payload, 'toolName'), textOf(payload, 'agentId'), fieldOf(payload, 'toolArgs')];
  const input: unknown = typeof args === 'string' ? orElse(() => JSON.parse(args), args) : args;
  const agent = id ? { id, type: textOf(payload, 'agentType') } : undefined;
  const tool = { name, input, cwd, powerShell: name === 'powershell' };
  const continued = fieldOf(payload, 'stop_hook_active') === true;
  // This older tool also shows files.
  if (name === 'str_replace_editor' && textOf(input, 'command') === 'view') return undefined;

  // Payloads do not name their event, so each hook's definition does.
  switch (env.PAWL_EVENT) {
    case 'sessionStart': {
      const source = textOf(payload, 'source') === 'resume' ? 'resume' : 'startup';
      return { events: [{ kind: 'session-start', source }], reply: answer };
    }
    case 'preCompact':
      return agent ? undefined : { events: [{ kind: 'session-start', source: 'compact' }], mute: true, reply: answer };
    case 'userPromptSubmitted': {
      const text = textOf(payload, 'prompt');
      if (!agent) return prompted(text, memory);
      // Another plugin may have put its own text before the prompt.
      const ofType = running(memory).find(({ role, state }) => role === agent.type && state === 'called');
      const called = link(memory, id, digest(text)) ?? (ofType && link(memory, id, ofType.key));
      if (!called) return undefined;
      return {
        events: [{ kind: 'after-agent', call: called.call, started: id, ended: false }],
        mute: true,
        reply: answer,
      };
    }
    case 'preToolUse': {
      if (name === 'task') return { ...beforeTask(input, memory), agent };
      if (name === 'write_agent') return { events: messages(input, memory), agent, reply: answer };
      if (name === 'read_agent') return undefined;
      const given = TOOLS.shell.includes(name) ? textOf(input, 'command') : '';
      const command = given.includes('pawl') && !isOnPath('pawl', env) ? withLauncher(given, BY_NAME) : given;
      const argsFor = ({ slow }: Decision): object | undefined =>
        slow || command !== given
          ? { ...Object(input), command, ...(slow && { initial_wait: SLOW_SECONDS }) }
          : undefined;
      return { events: toolEvents(TOOLS, tool), agent, reply: (decision) => answer(decision, argsFor(decision)) };
    }
    case 'postToolUse':
    case 'postToolUseFailure': {
      const text = textOf(fieldOf(payload, 'toolResult'), 'textResultForLlm');
      if (name === 'task') return { events: afterTask(input, text, memory), agent, reply: answer };
      if (name === 'read_agent') return { events: collect(memory), agent, reply: answer };
      const exit = text.match(EXITED)?.[1];
      const result = { output: text.replace(EXITED, ''), ...(exit && { exit: Number(exit) }) };
      return { events: toolEvents(TOOLS, { ...tool, result }), agent, reply: answer };
    }
    case 'subagentStop':
      return {
        events: [{ kind: 'agent-stop', report: textOf(payload, 'response'), continued }],
        agent,
        mute: true,
        reply(decision) {
          markStopped(memory, id, decision);
          return answer(decision);
        },
      };
    case 'agentStop': {
      if (agent) return undefined;
      const message = orElse(() => lastMessage(textOf(payload, 'transcriptPath')), '');
      return { events: [stopEvent(memory, message, continued)], mute: true, reply: answer };
    }
    default:
      return undefined;
  }
};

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
  commandPrefix: '/pawl:',
  agentTool: 'task',
  agentType: (role) => `pawl:${role}`,
  // The user chooses subagents' models in `/subagents`.
  agentModel: () => undefined,
  agentArguments: ({ subagent_type, description, prompt }) => ({
    agent_type: subagent_type,
    name: description.replace(/\W+/g, '-'),
    description,
    prompt,
  }),
  place: (payload, env) => ({
    session: textOf(payload, 'parentAgentId') || textOf(payload, 'sessionId'),
    cwd: textOf(payload, 'cwd'),
    project: env.COPILOT_PROJECT_DIR,
  }),
  hear,
  failure: progress,
  shellSession(env) {
    const id = env.COPILOT_AGENT_SESSION_ID;
    // A subagent's shell has an id of its own, which no hook sees and which has no folder.
    return id && (existsSync(join(copilotFolder(env), 'session-state', id)) ? id : '');
  },
});
