import type { HookEvent } from '../../core/events/event';
import type { Decision } from '../../core/events/reaction';
import { orElse } from '../../lib/problem';
import type { Env } from '../../system/plugin/folders';
import { fieldOf, flagOf, textOf } from '../payload';
import type { SessionMemory } from '../session-memory';
import { running } from '../shared/subagents';
import { promptEvent, typedSkill } from '../shared/terminal-host';
import { shellLine } from '../shared/tools';
import { afterTask, beforeTask, subagentStart, subagentStop } from './tasks';
import { permission, withPlainPawl } from './wording';

/** One payload, with who sent it and where. */
export interface Heard {
  readonly payload: unknown;
  readonly env: Env;
  /** The conversation that the user sees. */
  readonly top: SessionMemory;
  readonly file: string | undefined;
}

/** What a payload means, and the part of the answer that is particular to its event. */
export interface Reading {
  readonly events: readonly HookEvent[];
  readonly answer?: (decision: Decision) => object;
}

/** Cursor sends a follow-up as a user's message, and nothing else tells the two apart. */
const FOLLOW_UP = '[Pawl] ';

export const EDIT_TOOLS = ['Write', 'Delete'];
export const RESEARCH_TOOLS = ['WebSearch', 'WebFetch', 'Fetch'];

function prompt({ payload }: Heard): Reading {
  const text = textOf(payload, 'prompt');
  const event = promptEvent(text, !text.trimStart().startsWith(FOLLOW_UP));
  return {
    events: [event, ...typedSkill([event]).events],
    answer: ({ endsPrompt, notice }) => (endsPrompt ? { continue: false, user_message: notice } : {}),
  };
}

/** No event names the shell. On Windows it is PowerShell, unless Cursor was started with a POSIX one. */
const lineOf = (line: string, { env }: Heard) =>
  shellLine(
    withPlainPawl(line),
    process.platform === 'win32' && !/sh(\.exe)?$/.test(env.SHELL?.replace(/pwsh/, '') ?? ''),
  );

const NEVER_RAN: readonly (readonly [RegExp, number])[] = [
  [/: command not found\b|: not found$|: No such file or directory$|: no such file or directory: /, 127],
  [/: Permission denied$|: permission denied: /, 126],
];
const FROM_A_SHELL = /^(?:-{0,2}|\/[\w/]{1,40}\/)(?:(?:ba|z|da)?sh|\(eval\))?:/;

/** Cursor reports any failure as exit 1. A shell's last words show when the command never ran, which is no red. */
function failureCode(output: string): number {
  const last = output.slice(-2000).trimEnd().split(/\r?\n/).at(-1) ?? '';
  return (FROM_A_SHELL.test(last) && NEVER_RAN.find(([words]) => words.test(last))?.[1]) || 1;
}

/** A failed command arrives as `postToolUseFailure`, or as `postToolUse` with an exit code. */
export function shellResult(payload: unknown): { output: string; exit?: number } {
  if (textOf(payload, 'hook_event_name') === 'postToolUseFailure') {
    const output = textOf(payload, 'error_message');
    const ended = textOf(payload, 'failure_type') === 'error' && !flagOf(payload, 'is_interrupt');
    return ended ? { output, exit: failureCode(output) } : { output };
  }
  const result: unknown = orElse(() => JSON.parse(textOf(payload, 'tool_output')), undefined);
  const output = textOf(result, 'output') || textOf(result, 'stdout') + textOf(result, 'stderr');
  const exit = fieldOf(result, 'exitCode');
  if (typeof exit !== 'number' || !Number.isInteger(exit)) return { output };
  return { output, exit: exit === 1 ? failureCode(output) : exit };
}

function beforeShell(heard: Heard): Reading {
  const line = lineOf(textOf(heard.payload, 'command'), heard);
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
    const line = lineOf(textOf(payload, 'tool_input', 'command'), heard);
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
  const background = running(top).some((task) => task.background);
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
