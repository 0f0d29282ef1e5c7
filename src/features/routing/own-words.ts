import { outsideFences } from '../../lib/text/markdown';

/** A request stands before or after what was pasted, so only this much of each end is read. */
const END_CHARS = 3000;
/** Beyond this many lines, only those nearest the ends are taken for the user's. */
const END_LINES = 12;
const REPEATS = 4;
/** Of a line that runs on into what was pasted, only a first sentence can be the user's. */
const OPENING = /^.{1,300}?[.:?!](?=\s)/;

const FAILURE =
  /^\s{0,12}(Traceback \(most|panic: |thread '.{0,80}' panicked|Exception in thread |Caused by: |Uncaught |fatal error|FAIL(ED)?\b|Segmentation fault|npm (ERR!|error) code |goroutine \d|at [\w$.<> ]{1,200}\(\S{1,300}:\d+|at \S{1,300}:\d+:\d+|File ".{1,300}", line \d)|\b[A-Z]\w{0,60}(Error|Exception)(:| at | in )|^(E|e)rror(\[\w+\]| [A-Z]+\d+)?: /;
const MACHINE =
  /^\s{0,12}(\W?\d{2,4}[-/:.]\d\d[-/:.]\d\d|\W?[A-Z][a-z]{2} {1,2}\d{1,2} \d\d:|\d{1,3}(\.\d{1,3}){3} |\W?(TRACE|DEBUG|INFO|NOTICE|WARN(ING)?|ERROR|FATAL)\b|\[[^\]]{1,60}\]:? \S.*[=:[]|\[(trace|debug|info|warn|warning|error|\d+)|[{}]|npm (ERR|WARN|error|warn)|[$>] |at \S+$|(\/\/|\/\*|#!|@@|\+\+\+|---))|^( {4}|\t)(?![-*\d])|\b\w+=\S+ \w+=\S+ \w+=|[;{}]\s*$/;
/** A place in the code that a stack trace passes through. An error's name alone is often just talk. */
const FRAME =
  /^\s{0,12}(at [^\n]{1,300}(:\d+\)?|:line \d+)\s*$|File ".{1,300}", line \d|\S{1,300}\.go:\d+ \+0x|thread '.{0,80}' panicked at |from \S{1,300}\.rb:\d+:in |#\d+ \S{1,300}\.php\(\d+\))/;

export interface OwnWords {
  /** What the user wrote, without logs, stack traces and code. */
  readonly text: string;
  /** What they pasted holds a stack trace. */
  readonly trace: boolean;
}

/** The lines at both ends of a prompt, less any that the cut split. */
function endsOf(prompt: string): { head: string[]; tail: string[] } {
  const split = (text: string): string[] => text.split(/\r\n?|\n/);
  if (prompt.length <= 2 * END_CHARS) return { head: split(prompt), tail: [] };
  const [head, tail] = [split(prompt.slice(0, END_CHARS)), split(prompt.slice(-END_CHARS))];
  return { head: head.length > 1 ? head.slice(0, -1) : [OPENING.exec(prompt)?.[0] ?? ''], tail: tail.slice(1) };
}

/** Lines that begin alike, but for their numbers, were printed by a program. */
const shapeOf = (line: string): string => line.trim().replace(/\d+/g, '0').slice(0, 12);

/** The middle of the prompt is not read, so its last lines are read backwards, where a fence that names a language closes. */
const backwards = (lines: readonly string[]): string[] =>
  lines.toReversed().map((line) => line.replace(/^(\s{0,9}(?:`{3,}|~{3,}))[^`~][^`]*$/, '$1'));

/** Parts a prompt from what was pasted into it, in time that does not grow with its length. */
export function ownWords(prompt: string): OwnWords {
  const { head, tail } = endsOf(prompt);
  const all = [...head, ...tail];
  const shapes = new Map<string, number>();
  for (const line of all) shapes.set(shapeOf(line), (shapes.get(shapeOf(line)) ?? 0) + 1);
  const isPasted = (line: string): boolean =>
    MACHINE.test(line) ||
    FRAME.test(line) ||
    (FAILURE.exec(line)?.index ?? 9) < 9 ||
    (shapes.get(shapeOf(line)) ?? 0) >= REPEATS;
  const own = (lines: readonly string[]): string[] =>
    outsideFences(lines).filter((line) => line.trim() && !isPasted(line));
  const lines = [...own(head), ...own(backwards(tail)).toReversed()];
  // Around a long paste, lines further in are more likely part of it.
  const kept = tail.length > 0 ? 2 : END_LINES;
  const text = (lines.length > 2 * kept ? [...lines.slice(0, kept), ...lines.slice(-kept)] : lines).join('\n');
  return {
    text: text.normalize('NFKC').replace(/[‘’]/g, "'").trim(),
    trace: all.some((line) => FRAME.test(line)) && all.some((line) => FAILURE.test(line) && !/^\s*at /.test(line)),
  };
}
