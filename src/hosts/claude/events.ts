import { resolve } from 'node:path';
import type { HookEvent, Usage } from '../../core/events/event';
import { powerShellAsPosix } from '../../lib/shell/powershell';
import { fieldOf, listOf, textOf } from '../payload';

const EDIT_TOOLS = new Set(['Write', 'Edit', 'MultiEdit', 'NotebookEdit']);
const SOURCES = ['startup', 'resume', 'clear', 'compact'] as const;

/** How the host opens a prompt that a task, another session or a channel sent. */
const NOT_TYPED =
  /^\s*(<(task-notification|teammate-message|cross-session-message|channel)\b|Another Claude session sent)/;

const usageOf = (tokens: unknown, ms: unknown): { usage?: Usage } =>
  Number(tokens) >= 0 && Number(ms) >= 0 ? { usage: { tokens: Number(tokens), ms: Number(ms) } } : {};

function prompt(payload: unknown, scheduled: boolean): HookEvent {
  const text = textOf(payload, 'prompt');
  if (!scheduled && !NOT_TYPED.test(text) && !/wakeup|system|poll/.test(textOf(payload, 'source')))
    return { kind: 'prompt', text, human: true, inPlanMode: textOf(payload, 'permission_mode') === 'plan' };
  const agent = scheduled ? undefined : text.match(/^\s*<task-notification>[\s\S]*?<task-id>([^<]+)/)?.[1];
  const [, tokens, ms] =
    text.slice(text.lastIndexOf('<usage>')).match(/<subagent_tokens>(\d+)[\s\S]*<duration_ms>(\d+)/) ?? [];
  return { kind: 'prompt', text, human: false, ...(agent && { finished: { agent, ...usageOf(tokens, ms) } }) };
}

/** PostToolUse does not mean success: see what the response says of background work and of exit 1. */
function shellResult(payload: unknown): { output: string; exit?: number } {
  const response = fieldOf(payload, 'tool_response');
  if (textOf(payload, 'hook_event_name') === 'PostToolUseFailure') {
    const [, code, output = ''] = textOf(payload, 'error').match(/^Exit code (\d+)\n?([\s\S]*)/) ?? [];
    return code && fieldOf(payload, 'is_interrupt') !== true ? { output, exit: Number(code) } : { output };
  }
  const unclear = ['returnCodeInterpretation', 'backgroundTaskId', 'interrupted', 'timedOutAfterMs'].some((key) =>
    fieldOf(response, key),
  );
  const output = textOf(response, 'stdout') + textOf(response, 'stderr');
  return unclear || fieldOf(response, 'stdout') === undefined ? { output } : { output, exit: 0 };
}

function toolEvent(payload: unknown, before: boolean): HookEvent | undefined {
  const [tool, call] = [textOf(payload, 'tool_name'), textOf(payload, 'tool_use_id')];
  const [input, response] = [fieldOf(payload, 'tool_input'), fieldOf(payload, 'tool_response')];
  const path = resolve(textOf(payload, 'cwd'), textOf(input, 'file_path') || textOf(input, 'notebook_path'));
  if (['Bash', 'PowerShell', 'Monitor'].includes(tool)) {
    const command = textOf(input, 'command');
    const line =
      tool === 'PowerShell' ? ({ command: powerShellAsPosix(command), dialect: 'powershell' } as const) : { command };
    const editsAllowed = textOf(payload, 'permission_mode') === 'acceptEdits';
    return before
      ? { kind: 'before-shell', ...line, editsAllowed }
      : { kind: 'after-shell', ...line, ...shellResult(payload) };
  }
  if (textOf(payload, 'hook_event_name') === 'PostToolUseFailure') return undefined;
  if (EDIT_TOOLS.has(tool))
    return {
      kind: before ? 'before-edit' : 'after-edit',
      path,
      ...(textOf(payload, 'pawl_part') && { part: 'record' }),
    };
  if (before && /^(mcp__|Workflow$)/.test(tool)) return { kind: 'before-tool', name: tool, input };
  switch (tool) {
    case 'Read':
      if (before) return { kind: 'before-read', path };
      return /\.(png|jpe?g|gif|webp)$/i.test(path) ? { kind: 'after-research' } : undefined;
    case 'WebSearch':
    case 'WebFetch':
      return before ? undefined : { kind: 'after-research' };
    case 'Skill':
      return before ? undefined : { kind: 'skill', name: textOf(input, 'skill') };
    case 'Agent':
      return before
        ? {
            kind: 'before-agent',
            call,
            type: textOf(input, 'subagent_type'),
            prompt: textOf(input, 'prompt'),
            model: textOf(input, 'model'),
          }
        : {
            kind: 'after-agent',
            call,
            started: textOf(response, 'agentId'),
            ended: !/_(launched|spawned)$/.test(textOf(response, 'status')),
            ...usageOf(fieldOf(response, 'totalTokens'), fieldOf(response, 'totalDurationMs')),
          };
    case 'SendMessage':
      return before
        ? {
            kind: 'before-agent',
            call,
            type: '',
            prompt: textOf(input, 'message'),
            model: '',
            resumes: textOf(input, 'to'),
          }
        : undefined;
    case 'AskUserQuestion': {
      const answers = listOf(response, 'questions').map((asked) => ({
        question: `${textOf(asked, 'header')}: ${textOf(asked, 'question')}`,
        answer: textOf(fieldOf(response, 'answers'), textOf(asked, 'question')),
      }));
      return before ? { kind: 'before-question' } : { kind: 'answers', answers };
    }
    case 'ExitPlanMode':
      return before
        ? { kind: 'before-plan-exit', plan: textOf(input, 'plan'), path: textOf(input, 'planFilePath') }
        : { kind: 'after-plan-exit', plan: textOf(response, 'plan'), path: textOf(response, 'filePath') };
    default:
      return undefined;
  }
}

function plainEvent(payload: unknown, scheduled: boolean): HookEvent | undefined {
  const continued = fieldOf(payload, 'stop_hook_active') === true;
  const message = textOf(payload, 'last_assistant_message');
  const name = textOf(payload, 'hook_event_name');
  const tasks = listOf(payload, 'background_tasks');
  switch (name) {
    case 'SessionStart':
      return {
        kind: 'session-start',
        source: SOURCES.find((source) => source === textOf(payload, 'source')) ?? 'startup',
      };
    case 'UserPromptSubmit':
      return prompt(payload, scheduled);
    case 'UserPromptExpansion':
      return { kind: 'skill', name: textOf(payload, 'command_name') };
    case 'PermissionRequest':
      return textOf(payload, 'tool_name') === 'Read' ? toolEvent(payload, true) : undefined;
    case 'SubagentStop':
      return /[\\/]subagents[\\/]workflows[\\/]/.test(textOf(payload, 'agent_transcript_path'))
        ? { kind: 'unseen-agent-stop' }
        : { kind: 'agent-stop', report: message, continued };
    case 'Stop':
      return {
        kind: 'stop',
        message,
        continued,
        cancelled: false,
        background: tasks.length > 0,
        agentsRunning: tasks.some((task) => /agent|teammate|workflow/.test(textOf(task, 'type'))),
      };
    default:
      return /^(Pre|Post)ToolUse/.test(name) ? toolEvent(payload, name === 'PreToolUse') : undefined;
  }
}

/** `scheduled`: the payload's prompt is one that was scheduled. */
export function claudeEvents(payload: unknown, scheduled: boolean): HookEvent[] {
  const edits = listOf(payload, 'pawl_edited').map(
    (path): HookEvent => ({ kind: 'after-edit', path: resolve(textOf(payload, 'cwd'), String(path)), part: 'tell' }),
  );
  const id = textOf(payload, 'agent_id');
  return [plainEvent(payload, scheduled) ?? edits]
    .flat()
    .map((event) => (id ? { ...event, agent: { id, type: textOf(payload, 'agent_type') } } : event));
}
