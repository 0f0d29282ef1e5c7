import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import type { Decision } from '../../core/events/reaction';
import { orElse } from '../../lib/problem';
import { readText, replaceFile } from '../../system/files';
import { safeName, sessionsFolder } from '../../system/ledger/sessions';
import { textOf } from '../payload';
import { admit, collect, link, linked, messageTo, running, stopping, subagents } from '../shared/subagents';
import {
  agentIn,
  endingTurn,
  type Heard,
  type Hearing,
  promptEvent,
  type Readers,
  shippedText,
  starting,
  terminalHost,
  usualEnvelope,
} from '../shared/terminal-host';
import { onWindows, type Tools, toolEvents, withLauncher } from '../shared/tools';

export const TOOLS: Tools = {
  shell: ['Bash'],
  powerShell: onWindows('Bash'),
  edit: ['apply_patch'],
  research: ['view_image'],
  skill: [],
  question: ['request_user_input', 'request_user_input_async'],
  // Codex puts the name of their group before these, with nothing between.
  agent: ['.*spawn_agent', '.*wait_agent', '.*followup_task', '.*send_message', '.*send_input'],
};

/** Codex refuses a slash command that it does not know, so a skill is typed as a mention. */
const MENTION = /^\s*(?:\$pawl:([\w-]+)|\[\$pawl:([\w-]+)\]\([^)]*\))/;

// Codex has no agent types for plugins, and OpenAI's API encrypts the message for a subagent. So the role is in the
// task's name, and the brief waits in a file until the subagent's start hook can give it as context.

const roleIn = (taskName: string): string => taskName.match(/^pawl_(implementer|reviewer|explorer)/)?.[0] ?? '';
const readable = (message: string): string => (/^[\w+/=-]{60,}$/.test(message) ? '' : message);
const briefFile = ({ env, session }: Hearing, call: string): string =>
  join(sessionsFolder(env), `${safeName(session)}-${safeName(call)}.brief`);

function spawning(hearing: Hearing, call: string): Heard {
  const { input, memory } = hearing;
  const name = textOf(input, 'task_name');
  const [type, prompt] = [roleIn(name), readable(textOf(input, 'message'))];
  return {
    events: [{ kind: 'before-agent', call, type, prompt, model: textOf(input, 'model') }],
    conclude(decision) {
      const brief = decision.agentInput?.prompt;
      const earlier = subagents(memory);
      // Codex refuses a name that it has had, and a second round has the name of the first.
      const key = brief && name && earlier.some((each) => each.key === name) ? `${name}_${earlier.length}` : name;
      admit(memory, { call, role: type, key }, decision);
      if (!brief) return undefined;
      replaceFile(briefFile(hearing, call), brief);
      // By default a subagent is given its caller's whole conversation.
      return { ...Object(input), ...(name ? { task_name: key, fork_turns: 'none' } : { fork_context: false }) };
    },
  };
}

/** Only the first line of a subagent's transcript says which task it is. */
const taskOf = (transcript: string): string | undefined =>
  orElse(() => readFileSync(transcript, 'utf8').match(/"agent_path":"[^"]*\/([^"/]+)"/)?.[1], undefined);

function briefing(hearing: Hearing): Heard {
  const { payload, memory } = hearing;
  const started = textOf(payload, 'agent_id');
  const key = taskOf(textOf(payload, 'transcript_path')) ?? running(memory).findLast(({ agent }) => !agent)?.key;
  const called = link(memory, started, key);
  if (!called) return { events: [], mute: true };
  const file = briefFile(hearing, called.call);
  const role = roleIn(called.role).replace('pawl_', '');
  const brief = [role && shippedText(`agents/${role}.md`), readText(file)].filter(Boolean).join('\n\n');
  rmSync(file, { force: true });
  return { events: [linked(called.call, started)], agent: undefined, mute: true, brief };
}

function beforeTool(hearing: Hearing): Heard | undefined {
  const { payload, tool, input, memory } = hearing;
  const call = textOf(payload, 'tool_use_id');
  if (tool.endsWith('spawn_agent')) return spawning(hearing, call);
  if (tool.endsWith('wait_agent')) return undefined;
  if (/^(?!mcp__).*(followup_task|send_message|send_input)$/.test(tool)) {
    const target = (textOf(input, 'target') || textOf(input, 'id')).split('/').at(-1);
    const to = subagents(memory).findLast(({ key, agent }) => key === target || agent === target);
    return { events: to ? [messageTo(to, call)] : [] };
  }
  // Commands run in a login shell, whose PATH a hook cannot know.
  const given = tool === 'Bash' ? textOf(input, 'command') : '';
  const command = withLauncher(given);
  return { events: toolEvents(TOOLS, hearing), conclude: () => (command === given ? undefined : { command }) };
}

const readers: Readers = {
  SessionStart: starting,
  UserPromptSubmit({ payload, agent }) {
    const text = textOf(payload, 'prompt');
    return { events: [promptEvent(text.replace(MENTION, '/pawl:$1$2'), !agent)], expanded: MENTION.test(text) };
  },
  PreToolUse: beforeTool,
  PostToolUse(hearing) {
    const own = toolEvents(TOOLS, hearing, { output: textOf(hearing.payload, 'tool_response') });
    return { events: [...(hearing.agent ? [] : collect(hearing.memory)), ...own] };
  },
  SubagentStart: briefing,
  SubagentStop: (hearing) => stopping(hearing, textOf(hearing.payload, 'last_assistant_message')),
  Stop: (hearing) => endingTurn(hearing, textOf(hearing.payload, 'last_assistant_message')),
};

function answer(decision: Decision, hookEventName?: string, updatedInput?: object): object {
  const { permission, reason, context, notice, hold } = decision;
  if (decision.endsPrompt) return { decision: 'block', reason: notice };
  const specific = {
    ...(context && { additionalContext: context }),
    ...(permission === 'deny' && { permissionDecision: 'deny', permissionDecisionReason: reason }),
    // Codex takes a new input only with `allow`, which leaves its sandbox and its approvals as they are.
    ...(updatedInput && { permissionDecision: 'allow', updatedInput }),
  };
  return {
    systemMessage: notice,
    ...(hold && { decision: 'block', reason: hold }),
    ...(Object.keys(specific).length > 0 && { hookSpecificOutput: { hookEventName, ...specific } }),
  };
}

export const codex = terminalHost({
  name: 'codex',
  can: {
    showExitCodes: false,
    showAgentResults: true,
    // The model reads a skill's file with a shell command.
    showSkillLoads: false,
    // A hook that answers `ask` is taken to have failed, and the command runs.
    ask: false,
    addContext: true,
    holdStop: true,
    echoHold: false,
    rewriteInput: true,
    continueAgents: false,
    nameSession: true,
    speakToUser: true,
  },
  injectsBootstrap: true,
  commandPrefix: '$pawl:',
  agentTool: 'spawn_agent',
  agentType: (role) => `pawl_${role}`,
  agentModel: (wanted) => (wanted.startsWith('gpt-') ? wanted : undefined),
  agentArguments: ({ subagent_type, description, prompt, model }) => ({
    task_name: `${subagent_type}_${description.toLowerCase().replace(/[^a-z0-9]+/g, '_')}`,
    fork_turns: 'none',
    ...(model && { model }),
    message: prompt,
  }),
  open: (payload) => ({ ...usualEnvelope(payload), agent: agentIn(payload, 'agent_id', 'agent_type') }),
  readers,
  answer,
  shellSession: (env) => env.CODEX_SESSION_ID,
});
