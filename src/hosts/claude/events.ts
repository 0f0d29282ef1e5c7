import { resolve } from 'node:path';
import type { HookEvent } from '../../core/events/event';
import { fieldOf, listOf, textOf } from '../payload';

const EDIT_TOOLS = new Set(['Write', 'Edit', 'MultiEdit', 'NotebookEdit']);
const SOURCES = ['startup', 'resume', 'clear', 'compact'] as const;

function prompt(payload: unknown): HookEvent {
  const text = textOf(payload, 'prompt');
  // The prefix is the only sign that no person typed it.
  if (!text.trimStart().startsWith('<task-notification>'))
    return { kind: 'prompt', text, human: true, inPlanMode: textOf(payload, 'permission_mode') === 'plan' };
  const agent = text.match(/<task-id>([^<]+)/)?.[1];
  return { kind: 'prompt', text, human: false, ...(agent && { finished: { agent } }) };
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
  if (tool === 'Bash') {
    const command = textOf(input, 'command');
    return before ? { kind: 'before-shell', command } : { kind: 'after-shell', command, ...shellResult(payload) };
  }
  if (textOf(payload, 'hook_event_name') === 'PostToolUseFailure') return undefined;
  if (EDIT_TOOLS.has(tool)) return { kind: before ? 'before-edit' : 'after-edit', path };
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
            ended: textOf(response, 'status') !== 'async_launched',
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

function plainEvent(payload: unknown): HookEvent | undefined {
  const continued = fieldOf(payload, 'stop_hook_active') === true;
  const message = textOf(payload, 'last_assistant_message');
  const name = textOf(payload, 'hook_event_name');
  switch (name) {
    case 'SessionStart':
      return {
        kind: 'session-start',
        source: SOURCES.find((source) => source === textOf(payload, 'source')) ?? 'startup',
      };
    case 'UserPromptSubmit':
      return prompt(payload);
    case 'UserPromptExpansion':
      return { kind: 'skill', name: textOf(payload, 'command_name') };
    case 'PermissionRequest':
      return textOf(payload, 'tool_name') === 'Read' ? toolEvent(payload, true) : undefined;
    case 'SubagentStop':
      return { kind: 'agent-stop', report: message, continued };
    case 'Stop':
      return {
        kind: 'stop',
        message,
        continued,
        cancelled: false,
        background: listOf(payload, 'background_tasks').length > 0,
      };
    default:
      return /^(Pre|Post)ToolUse/.test(name) ? toolEvent(payload, name === 'PreToolUse') : undefined;
  }
}

export function claudeEvent(payload: unknown): HookEvent | undefined {
  const event = plainEvent(payload);
  const id = textOf(payload, 'agent_id');
  return event && id ? { ...event, agent: { id, type: textOf(payload, 'agent_type') } } : event;
}
