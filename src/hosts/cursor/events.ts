import { join } from 'node:path';
import type { HookEvent } from '../../core/events/event';
import { typedCommand } from '../../core/events/typed-command';
import { powerShellAsPosix } from '../../lib/shell/powershell';
import { isFile } from '../../system/files';
import { pluginRoot } from '../../system/plugin/folders';
import { fieldOf, textOf } from '../payload';
import { type Heard, permission, type Reading } from './reading';
import { shellResult } from './shell-result';
import { afterTask, beforeTask, openTasks, subagentStart, subagentStop } from './tasks';
import { withPlainPawl } from './wording';

/** Cursor sends a follow-up as a user's message, and nothing else tells the two apart. */
const FOLLOW_UP = '[Pawl] ';

export const EDIT_TOOLS = ['Write', 'Delete'];
export const RESEARCH_TOOLS = ['WebSearch', 'WebFetch', 'Fetch'];

function prompt({ payload }: Heard): Reading {
  const text = textOf(payload, 'prompt');
  const event: HookEvent = { kind: 'prompt', text, human: !text.trimStart().startsWith(FOLLOW_UP) };
  const name = typedCommand(event)?.name;
  const isSkill = name !== undefined && isFile(join(pluginRoot, 'skills', name, 'SKILL.md'));
  return {
    events: isSkill ? [event, { kind: 'skill', name }] : [event],
    answer: ({ endsPrompt, notice }) => (endsPrompt ? { continue: false, user_message: notice } : {}),
  };
}

/** No event names the shell. On Windows it is PowerShell, unless Cursor was started with a POSIX one. */
const shellLine = (line: string, { env }: Heard) =>
  process.platform === 'win32' && !/sh(\.exe)?$/.test(env.SHELL?.replace(/pwsh/, '') ?? '')
    ? ({ command: powerShellAsPosix(withPlainPawl(line)), dialect: 'powershell' } as const)
    : { command: withPlainPawl(line) };

function beforeShell(heard: Heard): Reading {
  const line = shellLine(textOf(heard.payload, 'command'), heard);
  return {
    events: [{ kind: 'before-shell', ...line }],
    answer: ({ permission: wanted, reason }) =>
      wanted && (wanted !== 'allow' || line.command.startsWith('pawl ')) ? permission(wanted, reason) : {},
  };
}

function beforeTool(heard: Heard): Reading {
  const { payload, file } = heard;
  const name = textOf(payload, 'tool_name');
  if (name === 'Task') return beforeTask(heard);
  const event: HookEvent =
    file && EDIT_TOOLS.includes(name)
      ? { kind: 'before-edit', path: file }
      : { kind: 'before-tool', name, input: fieldOf(payload, 'tool_input') };
  return {
    events: [event],
    answer: ({ permission: wanted, reason }) => (wanted === 'deny' ? permission(wanted, reason) : {}),
  };
}

function afterTool(heard: Heard): Reading {
  const { payload, file } = heard;
  const tool = textOf(payload, 'tool_name');
  if (tool === 'Task') return afterTask(heard);
  if (tool === 'Shell' && textOf(payload, 'failure_type') !== 'permission_denied') {
    const line = shellLine(textOf(fieldOf(payload, 'tool_input'), 'command'), heard);
    return { events: [{ kind: 'after-shell', ...line, ...shellResult(payload) }] };
  }
  if (textOf(payload, 'hook_event_name') !== 'postToolUse') return { events: [] };
  if (file && EDIT_TOOLS.includes(tool)) return { events: [{ kind: 'after-edit', path: file }] };
  return { events: RESEARCH_TOOLS.includes(tool) ? [{ kind: 'after-research' }] : [] };
}

function stop({ payload, top }: Heard): Reading {
  const promptedAt = top.lastAt('prompted');
  const stops = top.all('stopped');
  // `loop_count` may go on counting across prompts, so it is not believed at the first stop after one.
  const afterPrompt = stops.length > 0 && promptedAt > top.lastAt('stopped');
  const continued =
    stops.some(({ held, seq }) => held && seq > promptedAt) ||
    (!afterPrompt && Number(fieldOf(payload, 'loop_count')) > 0);
  const cancelled = textOf(payload, 'status') !== 'completed';
  const background = openTasks(top).some((task) => task.background && task.seq > promptedAt);
  return {
    events: [{ kind: 'stop', message: '', continued, cancelled, background, agentsRunning: background }],
    answer({ hold }) {
      const held = hold !== undefined && !cancelled;
      top.add({ type: 'stopped', held });
      return held ? { followup_message: FOLLOW_UP + hold } : {};
    },
  };
}

/** The events that Pawl asks Cursor for. One unknown name in the hooks file would disable all of it. */
export const READERS = {
  sessionStart: (): Reading => ({ events: [{ kind: 'session-start', source: 'startup' }] }),
  beforeSubmitPrompt: prompt,
  beforeShellExecution: beforeShell,
  preToolUse: beforeTool,
  postToolUse: afterTool,
  postToolUseFailure: afterTool,
  subagentStart,
  subagentStop,
  preCompact({ top }: Heard): Reading {
    top.add({ type: 'compacting' });
    return { events: [] };
  },
  stop,
};

export type CursorEvent = keyof typeof READERS;

export const isCursorEvent = (name: string): name is CursorEvent => Object.hasOwn(READERS, name);
