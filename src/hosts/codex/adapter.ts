import type { Decision } from '../../core/events/reaction';
import { fieldOf, textOf } from '../payload';
import { withLauncher } from '../shared/launcher';
import { collect, markStopped, subagents } from '../shared/subagents';
import { type Dialect, type Heard, promptEvent, stopEvent, terminalHost } from '../shared/terminal-host';
import { type Tools, toolEvents } from '../shared/tools';
import { messaging, spawnArguments, spawning, starting } from './agents';

export const TOOLS: Tools = {
  shell: ['Bash'],
  edit: ['apply_patch'],
  research: ['view_image'],
  skill: [],
  question: ['request_user_input', 'request_user_input_async'],
  // Codex puts the name of their group before these, with nothing between.
  agent: ['.*spawn_agent', '.*wait_agent', '.*followup_task', '.*send_message', '.*send_input'],
};

const SOURCES = ['resume', 'clear', 'compact'] as const;
/** Codex refuses a slash command that it does not know, so a skill is typed as a mention. */
const MENTION = /^\s*(?:\$pawl:([\w-]+)|\[\$pawl:([\w-]+)\]\([^)]*\))/;

function answer(hookEventName: string, decision: Decision, updatedInput?: object): object {
  const { permission, reason, context, notice, hold } = decision;
  if (decision.endsPrompt) return { decision: 'block', reason: notice };
  const specific = {
    ...(context && { additionalContext: context }),
    ...(permission === 'deny'
      ? { permissionDecision: 'deny', permissionDecisionReason: reason }
      : // Codex takes a new input only with `allow`, which leaves its sandbox and its approvals as they are.
        updatedInput && { permissionDecision: 'allow', updatedInput }),
  };
  return {
    systemMessage: notice,
    ...(hold && { decision: 'block', reason: hold }),
    ...(Object.keys(specific).length > 0 && { hookSpecificOutput: { hookEventName, ...specific } }),
  };
}

const hear: Dialect['hear'] = (payload, { cwd, env, memory }) => {
  const event = textOf(payload, 'hook_event_name');
  const [name, call, id] = [textOf(payload, 'tool_name'), textOf(payload, 'tool_use_id'), textOf(payload, 'agent_id')];
  const input = fieldOf(payload, 'tool_input');
  const role = id && subagents(memory).findLast((each) => each.agent === id)?.role;
  const agent = id ? { id, type: role || textOf(payload, 'agent_type') } : undefined;
  const heard = (events: Heard['events'], inputFor?: (decision: Decision) => object | undefined): Heard => ({
    events,
    agent,
    reply: (decision) => answer(event, decision, inputFor?.(decision)),
  });
  const tool = { name, input, cwd, powerShell: process.platform === 'win32' };
  const [message, continued] = [
    textOf(payload, 'last_assistant_message'),
    fieldOf(payload, 'stop_hook_active') === true,
  ];

  switch (event) {
    case 'SessionStart':
      return heard([
        { kind: 'session-start', source: SOURCES.find((each) => each === textOf(payload, 'source')) ?? 'startup' },
      ]);
    case 'UserPromptSubmit': {
      const text = textOf(payload, 'prompt');
      return { ...heard([promptEvent(text.replace(MENTION, '/pawl:$1$2'), !agent)]), expanded: MENTION.test(text) };
    }
    case 'PreToolUse': {
      if (name.endsWith('spawn_agent')) {
        const spawn = spawning(call, input, memory, env);
        return heard([spawn.event], spawn.inputFor);
      }
      if (name.endsWith('wait_agent')) return undefined;
      if (/^(?!mcp__).*(followup_task|send_message|send_input)$/.test(name))
        return heard(messaging(call, input, memory));
      // Commands run in a login shell, whose PATH a hook cannot know.
      const given = name === 'Bash' ? textOf(input, 'command') : '';
      const command = withLauncher(given);
      return heard(toolEvents(TOOLS, tool), () => (command === given ? undefined : { command }));
    }
    case 'PostToolUse': {
      const result = { output: textOf(payload, 'tool_response') };
      return heard([...(agent ? [] : collect(memory)), ...toolEvents(TOOLS, { ...tool, result })]);
    }
    case 'SubagentStart': {
      const { events, brief } = starting(payload, memory, env);
      return { events, mute: true, reply: () => answer(event, { context: brief }) };
    }
    case 'SubagentStop': {
      const stopped = heard([{ kind: 'agent-stop', report: message, continued }], (decision) => {
        markStopped(memory, id, decision);
        return undefined;
      });
      return { ...stopped, mute: true };
    }
    case 'Stop':
      return { ...heard([stopEvent(memory, message, continued)]), mute: true };
    default:
      return undefined;
  }
};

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
  agentArguments: spawnArguments,
  place: (payload) => ({ session: textOf(payload, 'session_id'), cwd: textOf(payload, 'cwd') }),
  hear,
  failure: (systemMessage) => ({ systemMessage }),
  shellSession: (env) => env.CODEX_SESSION_ID,
});
