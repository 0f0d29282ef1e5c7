import { resolve } from 'node:path';
import type { HookEvent } from '../../core/events/event';
import type { Decision } from '../../core/events/reaction';
import { fieldOf, listOf, textOf } from '../payload';
import { callingAgent, collect, endOf, linked, remember, returned, running } from '../shared/subagents';
import {
  COMPACTED,
  endingTurn,
  type Heard,
  type Hearing,
  promptEvent,
  type Readers,
  starting,
  terminalHost,
  usualEnvelope,
} from '../shared/terminal-host';
import { onWindows, reachingPawl, type Tools, toolEvents } from '../shared/tools';

export const TOOLS: Tools = {
  shell: ['run_shell_command'],
  powerShell: onWindows('run_shell_command'),
  edit: ['write_file', 'replace'],
  research: ['web_fetch', 'google_web_search'],
  skill: ['activate_skill'],
  question: ['ask_user'],
  agent: ['invoke_agent', 'complete_task'],
};

/** What the host adds after a command's output. It leaves out an exit code of 0. */
const ENDED =
  /^(?:<untrusted_context>\n)?Output: ([\s\S]*?)(?:\nExit Code: (\d+))?(\nSignal: .+)?(?:\nBackground PIDs: .+)?\nProcess Group PGID: \d+(?:\n<\/untrusted_context>)?(?:\n\n\[System\] .*)?\s*$/;
/** An agent that ran out of turns or time has a result too, which is no report. */
const REPORT = /^.*\nTermination Reason: GOAL\nResult:\n([\s\S]*?)(?:\n\n\[System\] .*)?$/;

function resultOf(response: unknown): { output: string; exit?: number } {
  const parts = listOf(response, 'llmContent').map((part) => textOf(part, 'text'));
  const text = textOf(response, 'llmContent') || parts.join('');
  const [whole, output = text, code, signal] = text.match(ENDED) ?? [];
  const unknown = !whole || signal || (!code && fieldOf(response, 'error'));
  return unknown ? { output } : { output, exit: Number(code ?? 0) };
}

/** A subagent ends by calling a tool, and refusing that call sends it back. Among several, none can be told apart. */
function completing({ input, memory }: Hearing): Heard | undefined {
  const [own, another] = running(memory);
  if (!own || another) return undefined;
  return {
    events: [linked(own.call), endOf(own, textOf(input, 'result') || JSON.stringify(input), own.state === 'started')],
    mute: true,
    conclude: ({ hold }) => void remember(memory, { ...own, state: hold ? 'started' : 'stopped' }),
  };
}

/**
 * A subagent's tool calls look like its caller's, who is waiting meanwhile. The reviewer has no tool that Pawl watches,
 * so a call that the user refused cannot make the caller look like one.
 */
function whoCalls({ memory }: Hearing): HookEvent['agent'] {
  const own = running(memory).findLast(({ role }) => role !== gemini.agentType('reviewer'));
  return own && { id: own.call, type: own.role };
}

const readers: Readers = {
  SessionStart: starting,
  // The automatic one fires before every request, whether or not anything is compressed.
  PreCompress: ({ payload }) => (textOf(payload, 'trigger') === 'manual' ? COMPACTED : undefined),
  BeforeAgent: ({ payload }) => ({
    events: [promptEvent(textOf(payload, 'prompt').replace(/^<hook_context>[\s\S]*?<\/hook_context>\s*/, ''))],
  }),
  BeforeTool(hearing) {
    if (hearing.tool === 'invoke_agent') return { ...callingAgent(hearing, 'agent_name'), mute: true };
    if (hearing.tool === 'complete_task') return completing(hearing);
    const events = toolEvents(TOOLS, hearing);
    return { events, agent: whoCalls(hearing), mute: true, conclude: () => reachingPawl(TOOLS, hearing) };
  },
  AfterTool(hearing) {
    const response = fieldOf(hearing.payload, 'tool_response');
    const result = resultOf(response);
    if (hearing.tool === 'invoke_agent') {
      const own = returned(hearing);
      const ending = own ? [linked(own.call), endOf(own, result.output.match(REPORT)?.[1] ?? '')] : [];
      return { events: [...ending, ...collect(hearing.memory)] };
    }
    if (fieldOf(response, 'error') && hearing.tool !== 'run_shell_command') return undefined;
    return { events: toolEvents(TOOLS, hearing, result), agent: whoCalls(hearing) };
  },
  AfterAgent(hearing) {
    for (const lost of running(hearing.memory)) remember(hearing.memory, { ...lost, state: 'told' });
    return endingTurn(hearing, textOf(hearing.payload, 'prompt_response'));
  },
};

function answer(decision: Decision, hookEventName?: string, tool_input?: object): object {
  const { permission, reason, context, notice, hold } = decision;
  if (decision.endsPrompt) return { decision: 'deny', reason: notice };
  const refusal = permission === 'deny' ? reason : hold;
  const specific = { ...(context && { additionalContext: context }), ...(tool_input && { tool_input }) };
  return {
    systemMessage: notice,
    ...(refusal && { decision: 'deny', reason: refusal }),
    ...(Object.keys(specific).length > 0 && { hookSpecificOutput: { hookEventName, ...specific } }),
  };
}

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
  agentTool: 'invoke_agent',
  agentType: (role) => `pawl-${role}`,
  agentArguments: ({ subagent_type, prompt }) => ({ agent_name: subagent_type, prompt }),
  open(payload, env) {
    const { cwd, ...usual } = usualEnvelope(payload);
    return { ...usual, cwd: cwd && resolve(cwd, textOf(usual.input, 'dir_path')), project: env.GEMINI_PROJECT_DIR };
  },
  readers,
  answer,
  shellSession: (env) => (env.GEMINI_CLI ? '' : undefined),
});
