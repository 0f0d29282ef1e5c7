import type { Decision } from '../../core/events/reaction';
import type { Env } from '../../system/plugin/folders';
import type { HostAdapter } from '../host';
import { noHost } from '../no-host';
import { fieldOf, textOf } from '../payload';
import { claudeEvent } from './events';

function updatedInput(payload: unknown, { agentInput }: Decision): object | undefined {
  const given = Object.assign({}, fieldOf(payload, 'tool_input'));
  if (!agentInput) return undefined;
  if (textOf(payload, 'tool_name') === 'SendMessage') return { ...given, message: agentInput.prompt };
  if (!agentInput.model) return { ...given, ...agentInput };
  // In a worktree of its own, the agent would not be looking at the run's code.
  const { isolation, ...kept } = given as { isolation?: unknown };
  return { ...kept, ...agentInput };
}

function answer(payload: unknown, decision: Decision): object {
  const { permission, reason, context, notice, hold } = decision;
  const hookEventName = textOf(payload, 'hook_event_name');
  if (hookEventName === 'PermissionRequest') {
    return permission === 'allow' ? { hookSpecificOutput: { hookEventName, decision: { behavior: 'allow' } } } : {};
  }
  const specific = {
    permissionDecision: permission,
    permissionDecisionReason: reason,
    updatedInput: updatedInput(payload, decision),
    // On Stop, context makes the model carry on without the terminal reporting a hook problem.
    additionalContext: hookEventName === 'Stop' ? hold : hookEventName === 'SubagentStop' ? undefined : context,
  };
  return {
    systemMessage: notice,
    ...(hookEventName === 'SubagentStop' && hold && { decision: 'block', reason: hold }),
    ...(Object.values(specific).some(Boolean) && { hookSpecificOutput: { hookEventName, ...specific } }),
  };
}

/** The host calls every SDK session unattended, although some have a person behind them: `PAWL_ATTENDED=1` says so. */
function attended(env: Env): boolean | undefined {
  const value = env.PAWL_ATTENDED || env.CLAUDE_CODE_SESSION_ATTENDED;
  return value ? value !== '0' : undefined;
}

export const claude: HostAdapter = {
  ...noHost,
  name: 'claude',
  can: {
    showExitCodes: true,
    showAgentResults: true,
    showSkillLoads: true,
    ask: true,
    addContext: true,
    holdStop: true,
    echoHold: false,
    rewriteInput: true,
    continueAgents: true,
    nameSession: true,
    speakToUser: true,
  },
  injectsBootstrap: true,
  // The Agent tool refuses anything but a family's name.
  agentModel: (wanted) => wanted.toLowerCase().match(/opus|sonnet|haiku|fable/)?.[0],
  read(payload, env) {
    // Cursor can run Claude Code's hooks too, with its own payloads. Its own adapter answers those.
    const event = fieldOf(payload, 'cursor_version') === undefined ? claudeEvent(payload) : undefined;
    const project = env.CLAUDE_PROJECT_DIR;
    const cwd = textOf(payload, 'cwd') || project;
    if (!event || !cwd) return undefined;
    const place = { cwd, project, session: textOf(payload, 'session_id') || undefined, attended: attended(env) };
    return { events: [event], place, answer: (decision) => answer(payload, decision) };
  },
  failure: (message) => ({ systemMessage: message }),
  shell: (env) =>
    env.CLAUDE_CODE_SESSION_ID ? { session: env.CLAUDE_CODE_SESSION_ID, attended: attended(env) } : undefined,
};
