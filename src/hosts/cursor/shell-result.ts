import { orElse } from '../../lib/problem/errors';
import { fieldOf, textOf } from '../payload';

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
    const ended = textOf(payload, 'failure_type') === 'error' && fieldOf(payload, 'is_interrupt') !== true;
    return ended ? { output, exit: failureCode(output) } : { output };
  }
  const result: unknown = orElse(() => JSON.parse(textOf(payload, 'tool_output')), undefined);
  const output = textOf(result, 'output') || textOf(result, 'stdout') + textOf(result, 'stderr');
  const exit = fieldOf(result, 'exitCode');
  if (typeof exit !== 'number' || !Number.isInteger(exit)) return { output };
  return { output, exit: exit === 1 ? failureCode(output) : exit };
}
