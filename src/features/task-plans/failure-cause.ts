import { digest } from '../../lib/text/digest';
import { oneLine } from '../../lib/text/excerpt';
import { redact } from '../../lib/text/redact';

const END_CHARS = 10_000;

/** From the most telling kind of line to the least. */
const ERROR_LINES = [
  /^(?:E +|Uncaught |Caused by: )?[\w.]{0,80}(?:Error|Exception)\b(?: \[\w+\])?:./,
  /^(?:error|fatal|panic)\b[^:]{0,20}:.|\berror(?: [A-Z]+\d+|\[\w+\])?: /i,
  /not found|no such|denied|refused|cannot|can't|could not|unable to|timed out|\bE[A-Z]{5,12}\b|오류|실패/i,
  /^(?!npm |.*\b0 (?:fail|error)).*\b(?:fail|error)/i,
];
const FAILED_TEST = /^(?:not ok \d|FAIL(?:ED)?\b:? \S|--- FAIL|[✖✕✗×●] \S|test \S+ \.\.\. FAILED)/;

/** The line that says most about a failure, and a name for its cause that other commands may share. */
export function causeOf(command: string, output: string): { error: string; cause: string } {
  const ends = output.length > 2 * END_CHARS ? `${output.slice(0, END_CHARS)}\n${output.slice(-END_CHARS)}` : output;
  const lines = redact(ends)
    // biome-ignore lint/suspicious/noControlCharactersInRegex: colour codes begin with ESC
    .replace(/\u001b\[[\d;]*[A-Za-z]/g, '')
    .split(/[\r\n]+/)
    .map((line) => line.trim().slice(0, 300))
    .filter(Boolean);
  const error = ERROR_LINES.map((kind) => lines.find((line) => kind.test(line))).find(Boolean);
  const test = lines.find((line) => FAILED_TEST.test(line)) ?? '';
  // Without a line that names an error, only the same command can be known to have the same cause.
  const signature = error ? `${test}\n${error}` : `${command}\n${test || (lines.at(-1) ?? '')}`;
  return {
    error: oneLine(error ?? (test || (lines.at(-1) ?? '')), 200),
    cause: digest(signature.replace(/\b0x[\da-f]+|\b[\da-f]{8,}\b|\b\d[\d.:]*/gi, '#')),
  };
}
