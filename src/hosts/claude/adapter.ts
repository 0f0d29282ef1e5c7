import type { Decision } from '../../core/events/reaction';
import type { Env } from '../../system/plugin/folders';
import { declaredAttended, type HostAdapter, isSilenced, noHost } from '../host';
import { fieldOf, textOf } from '../payload';
import { isOlder } from '../programs';
import { claudeEvents } from './events';
import { claudeFeature } from './feature';
import { OLDEST_VERSION } from './program';
import { serveHooks } from './resident';
import { followSchedules } from './schedules';
import { forgetResident, standBy } from './standby';

/** The most that the host gives a command in the foreground, unless the user has set another limit. */
const LONGEST_COMMAND_MS = 600_000;

function updatedInput(payload: unknown, { agentInput, slow }: Decision, env: Env): object | undefined {
  const given: Record<string, unknown> = Object.assign({}, fieldOf(payload, 'tool_input'));
  const tool = textOf(payload, 'tool_name');
  if (slow && tool !== 'Monitor' && !given.run_in_background)
    return { ...given, timeout: Number(env.BASH_MAX_TIMEOUT_MS) || LONGEST_COMMAND_MS };
  if (!agentInput) return undefined;
  if (tool === 'SendMessage') return { ...given, message: agentInput.prompt };
  // With agent teams a name makes it a teammate, which hides its type and whose end no hook tells the controller.
  const { name, team_name, isolation, ...kept } = given;
  // Only an agent whose whole call is Pawl's has to look at the run's own checkout.
  return { ...kept, ...(!agentInput.description && { isolation }), ...agentInput };
}

function answer(payload: unknown, decision: Decision, env: Env): object {
  const { permission, reason, context, notice, hold } = decision;
  const hookEventName = textOf(payload, 'hook_event_name');
  if (hookEventName === 'PermissionRequest') {
    return permission === 'allow' ? { hookSpecificOutput: { hookEventName, decision: { behavior: 'allow' } } } : {};
  }
  if (decision.endsPrompt) return { decision: 'block', reason: notice };
  const specific = {
    permissionDecision: permission,
    permissionDecisionReason: reason,
    updatedInput: updatedInput(payload, decision, env),
    // On Stop, context makes the model carry on without the terminal reporting a hook problem.
    additionalContext: hookEventName === 'Stop' ? hold : hookEventName === 'SubagentStop' ? undefined : context,
  };
  return {
    systemMessage: notice,
    ...(hookEventName === 'SubagentStop' && hold && { decision: 'block', reason: hold }),
    ...(Object.values(specific).some(Boolean) && { hookSpecificOutput: { hookEventName, ...specific } }),
  };
}

/** On an older release hooks fail in silence, so the user is told as the session starts. */
function withAge(decision: Decision, env: Env): Decision {
  const version = env.AI_AGENT?.match(/^claude-code\W?_?([\d.-]+\d)/)?.[1]?.replaceAll('-', '.');
  if (!version || !isOlder(version, OLDEST_VERSION)) return decision;
  const notice = `Claude Code ${version} is too old for Pawl's gates to hold. Run \`claude update\` for ${OLDEST_VERSION} or later.`;
  return { ...decision, notice: `${notice}\n${decision.notice ?? ''}`.trim() };
}

/** The host calls every SDK session unattended, although some have a person behind them: `PAWL_ATTENDED=1` says so. */
const attended = (env: Env): boolean | undefined => declaredAttended(env, env.CLAUDE_CODE_SESSION_ATTENDED);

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
  worktreeTools: (env) =>
    env.CLAUDE_CODE_SESSION_ATTENDED === '1'
      ? { enter: 'EnterWorktree', leave: 'ExitWorktree (action "keep")' }
      : undefined,
  // The Agent tool refuses anything but a family's name.
  agentModel: (wanted) => wanted.toLowerCase().match(/opus|sonnet|haiku|fable/)?.[0],
  feature: claudeFeature,
  transports: { '--serve': serveHooks, '--standby': standBy },
  read(payload, env) {
    const project = env.CLAUDE_PROJECT_DIR;
    const cwd = textOf(payload, 'cwd') || project;
    // Cursor can run Claude Code's hooks too, with its own payloads. Its own adapter answers those.
    if (!payload || !cwd || fieldOf(payload, 'cursor_version') !== undefined || isSilenced(env)) return undefined;
    // A resumed session may find the file of a process that is long gone, and whose id is in use again.
    if (textOf(payload, 'source') === 'resume') forgetResident(env, payload);
    const events = claudeEvents(payload, followSchedules(payload, env));
    const place = { cwd, project, session: textOf(payload, 'session_id') || undefined, attended: attended(env) };
    const starting = textOf(payload, 'source') === 'startup';
    return { events, place, answer: (decision) => answer(payload, starting ? withAge(decision, env) : decision, env) };
  },
  failure: (message) => ({ systemMessage: message }),
  shell: (env) =>
    env.CLAUDE_CODE_SESSION_ID ? { session: env.CLAUDE_CODE_SESSION_ID, attended: attended(env) } : undefined,
};
