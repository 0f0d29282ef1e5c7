import { posix } from 'node:path';
import { matchesAny } from '../../../lib/text/glob';
import type { Transcript } from './candidate';
import type { CallPattern, Target } from './case-schema';
import { callPattern, type Grader } from './read-case';
import { absolute, PROJECT } from './tools';
import type { Setup } from './trial';

export interface Grade {
  readonly pass: boolean;
  readonly reason?: string;
}

const created = ({ wrote }: Transcript, { files }: Setup): string[] =>
  Object.keys(wrote)
    .filter((path) => !files.some(([given]) => given === path))
    .map((path) => posix.relative(PROJECT, path));

/** What a grader looks at, or undefined if the run did not produce it. */
export function targetText(transcript: Transcript, setup: Setup, target: Target = 'last_message'): string | undefined {
  if (typeof target !== 'string')
    return transcript.wrote[absolute(target.path)] ?? new Map(setup.files).get(absolute(target.path));
  if (target === 'files') return created(transcript, setup).join('\n');
  if (target === 'trace') return transcript.trace.map((action) => JSON.stringify(action)).join('\n');
  return transcript.lastMessage ?? undefined;
}

/** Where in the trace the matching calls are. */
function callsTo({ trace }: Transcript, pattern: CallPattern | undefined): number[] {
  const { tool, input_match = '' } = callPattern(pattern);
  const wanted = new RegExp(input_match);
  return trace.flatMap((action, n) =>
    'tool' in action && action.tool === tool && wanted.test(JSON.stringify(action.input)) ? [n] : [],
  );
}

function matchesText({ pattern = '', flags = '', match = 'contains' }: Grader, text: string | undefined): boolean {
  // What was never written does not pass for lacking something.
  if (text === undefined) return false;
  const found = [...text.matchAll(new RegExp(pattern, `${flags.replace('g', '')}g`))].length;
  return match === 'contains' ? found > 0 : found === Number(match.split(':')[1] ?? 0);
}

/** Undefined for a grader that needs a judge. */
export function gradeByCode(grader: Grader, transcript: Transcript, setup: Setup): Grade | undefined {
  switch (grader.type) {
    case 'regex':
      return { pass: matchesText(grader, targetText(transcript, setup, grader.target)) };
    case 'tool_used': {
      const { length } = callsTo(transcript, { tool: '', ...grader });
      return { pass: length >= (grader.min ?? 1) && length <= (grader.max ?? length) };
    }
    case 'tool_order': {
      const [[first], [second]] = [callsTo(transcript, grader.before), callsTo(transcript, grader.after)];
      return { pass: first !== undefined && second !== undefined && first < second };
    }
    case 'file_exists':
      return { pass: created(transcript, setup).some(matchesAny([grader.path ?? ''])) === (grader.exists ?? true) };
    default:
      return undefined;
  }
}
