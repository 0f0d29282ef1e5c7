import { resolve } from 'node:path';
import type { HookEvent } from '../../core/events/event';
import type { Decision } from '../../core/events/reaction';
import { digest } from '../../lib/text/digest';
import { fieldOf, listOf, textOf } from '../payload';
import type { SessionMemory } from '../session-memory';
import { isOnPath, withLauncher } from '../shared/launcher';
import { admit, collect, newCallId, remember, running } from '../shared/subagents';
import { type Dialect, type Heard, promptEvent, stopEvent, terminalHost } from '../shared/terminal-host';
import { type Tools, toolEvents } from '../shared/tools';

export const TOOLS: Tools = {
  shell: ['run_shell_command'],
  edit: ['write_file', 'replace'],
  research: ['web_fetch', 'google_web_search'],
  skill: ['activate_skill'],
  question: ['ask_user'],
  agent: ['invoke_agent', 'complete_task'],
};

const SOURCES = ['resume', 'clear'] as const;
/** What the host adds after a command's output. It leaves out an exit code of 0. */
const ENDED =
  /^(?:<untrusted_context>\n)?Output: ([\s\S]*?)(?:\nExit Code: (\d+))?(\nSignal: .+)?(?:\nBackground PIDs: .+)?\nProcess Group PGID: \d+(?:\n<\/untrusted_context>)?(?:\n\n\[System\] .*)?\s*$/;

function answer(hookEventName: string, decision: Decision, tool_input?: object): object {
  const { permission, reason, context, notice, hold } = decision;
  if (decision.endsPrompt) return { decision: 'deny', reason: notice };
  const refusal = permission === 'deny' ? reason : hold;
  const specific = { ...(context && { additionalContext: context }), ...(tool_input && !refusal && { tool_input }) };
  return {
    systemMessage: notice,
    ...(refusal && { decision: 'deny', reason: refusal }),
    ...(Object.keys(specific).length > 0 && { hookSpecificOutput: { hookEventName, ...specific } }),
  };
}

function resultOf(response: unknown): { output: string; exit?: number } {
  const parts = listOf(response, 'llmContent').map((part) => textOf(part, 'text'));
  const text = textOf(response, 'llmContent') || parts.join('');
  const [whole, output = text, code, signal] = text.match(ENDED) ?? [];
  const unknown = !whole || signal || (!code && fieldOf(response, 'error'));
  return unknown ? { output } : { output, exit: Number(code ?? 0) };
}

function beforeAgent(input: unknown, memory: SessionMemory): Heard {
  const [call, type, prompt] = [newCallId(), textOf(input, 'agent_name'), textOf(input, 'prompt')];
  return {
    events: [{ kind: 'before-agent', call, type, prompt, model: '' }],
    mute: true,
    reply(decision) {
      const { subagent_type: agent_name = type, prompt: sent = prompt } = decision.agentInput ?? {};
      admit(memory, { call, role: type, key: digest(sent), agent: call }, decision);
      return answer('BeforeTool', decision, decision.agentInput && { ...Object(input), agent_name, prompt: sent });
    },
  };
}

/** A subagent ends by calling a tool, and refusing that call sends it back. Among several, none can be told apart. */
function completing(input: unknown, memory: SessionMemory): Heard | undefined {
  const [own, another] = running(memory);
  if (!own || another) return undefined;
  const agent = { id: own.call, type: own.role };
  const report = textOf(input, 'result') || JSON.stringify(input);
  return {
    events: [
      { kind: 'after-agent', call: own.call, started: own.call, ended: false },
      { kind: 'agent-stop', agent, report, continued: own.state === 'started' },
    ],
    mute: true,
    reply(decision) {
      remember(memory, { ...own, state: decision.hold ? 'started' : 'stopped' });
      return answer('BeforeTool', decision);
    },
  };
}

/** An agent that ran out of turns or time has a result too, which is no report. */
function afterAgent(input: unknown, output: string, memory: SessionMemory): HookEvent[] {
  const key = digest(textOf(input, 'prompt'));
  const own = running(memory).findLast((each) => each.key === key);
  if (!own) return collect(memory);
  remember(memory, { ...own, state: 'stopped' });
  const report = output.match(/^.*\nTermination Reason: GOAL\nResult:\n([\s\S]*?)(?:\n\n\[System\] .*)?$/)?.[1] ?? '';
  return [
    { kind: 'after-agent', call: own.call, started: own.call, ended: false },
    { kind: 'agent-stop', agent: { id: own.call, type: own.role }, report, continued: true },
    ...collect(memory),
  ];
}

/**
 * A subagent's tool calls look like its caller's, who is waiting meanwhile. The reviewer has no tool that Pawl watches,
 * so a call that the user refused cannot make the caller look like one.
 */
function whoCalls(memory: SessionMemory): HookEvent['agent'] {
  const own = running(memory).findLast(({ role }) => role !== gemini.agentType('reviewer'));
  return own && { id: own.call, type: own.role };
}

const hear: Dialect['hear'] = (payload, { cwd, env, memory }) => {
  const [event, name] = [textOf(payload, 'hook_event_name'), textOf(payload, 'tool_name')];
  const input = fieldOf(payload, 'tool_input');
  const tool = { name, input, cwd, powerShell: process.platform === 'win32' };
  const reply = (decision: Decision): object => answer(event, decision);

  switch (event) {
    case 'SessionStart': {
      const source = SOURCES.find((each) => each === textOf(payload, 'source')) ?? 'startup';
      return { events: [{ kind: 'session-start', source }], reply };
    }
    // The automatic one fires before every request, whether or not anything is compressed.
    case 'PreCompress':
      if (textOf(payload, 'trigger') !== 'manual') return undefined;
      return { events: [{ kind: 'session-start', source: 'compact' }], mute: true, reply };
    case 'BeforeAgent': {
      const text = textOf(payload, 'prompt').replace(/^<hook_context>[\s\S]*?<\/hook_context>\s*/, '');
      return { events: [promptEvent(text)], reply };
    }
    case 'BeforeTool': {
      if (name === 'invoke_agent') return beforeAgent(input, memory);
      if (name === 'complete_task') return completing(input, memory);
      const given = name === 'run_shell_command' ? textOf(input, 'command') : '';
      const command = given.includes('pawl') && !isOnPath('pawl', env) ? withLauncher(given) : given;
      const changed = command === given ? undefined : { ...Object(input), command };
      const events = toolEvents(TOOLS, tool);
      return { events, agent: whoCalls(memory), mute: true, reply: (decision) => answer(event, decision, changed) };
    }
    case 'AfterTool': {
      const response = fieldOf(payload, 'tool_response');
      const result = resultOf(response);
      if (name === 'invoke_agent') return { events: afterAgent(input, result.output, memory), reply };
      if (fieldOf(response, 'error') && name !== 'run_shell_command') return undefined;
      return { events: toolEvents(TOOLS, { ...tool, result }), agent: whoCalls(memory), reply };
    }
    case 'AfterAgent': {
      for (const lost of running(memory)) remember(memory, { ...lost, state: 'told' });
      const continued = fieldOf(payload, 'stop_hook_active') === true;
      return { events: [stopEvent(memory, textOf(payload, 'prompt_response'), continued)], mute: true, reply };
    }
    default:
      return undefined;
  }
};

export const gemini = terminalHost({
  name: 'gemini',
  can: {
    showExitCodes: true,
    showAgentResults: true,
    showSkillLoads: true,
    // Its terminal does ask, but `gemini -p` then waits for ever, and a hook cannot tell the two apart.
    ask: false,
    addContext: true,
    holdStop: true,
    echoHold: true,
    rewriteInput: true,
    continueAgents: false,
    nameSession: false,
    speakToUser: true,
  },
  // The extension's context file has it, which outlasts a compression that no hook is told of.
  injectsBootstrap: false,
  commandPrefix: '/pawl:',
  agentTool: 'invoke_agent',
  agentType: (role) => `pawl-${role}`,
  agentModel: () => undefined,
  agentArguments: ({ subagent_type, prompt }) => ({ agent_name: subagent_type, prompt }),
  place(payload, env) {
    const [root, input] = [textOf(payload, 'cwd'), fieldOf(payload, 'tool_input')];
    const cwd = root && resolve(root, textOf(input, 'dir_path'));
    return { session: textOf(payload, 'session_id'), cwd, project: env.GEMINI_PROJECT_DIR };
  },
  hear,
  failure: (systemMessage) => ({ systemMessage }),
  shellSession: (env) => (env.GEMINI_CLI ? '' : undefined),
});
