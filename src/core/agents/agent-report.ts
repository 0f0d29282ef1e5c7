import { clip } from '../../lib/text/excerpt';
import type { ReviewFinding } from '../ledger/parts';
import type { RunEntry } from '../ledger/schema';

export type AgentReport = Pick<RunEntry<'reported'>, 'text' | 'status' | 'noRed' | 'pass' | 'findings'>;

const MAX_REPORT_CHARS = 1_000_000;
const KEPT_CHARS = 4000;
const MAX_FINDINGS = 100;

/** The agent's own lines, without emphasis. Fenced, quoted and indented text may be the code under review. */
export function ownLines(message: string): string[] {
  let fence = '';
  return message.split(/\r\n?|\n/).flatMap((line) => {
    const marker = line.match(/^\s{0,9}(`{3,}|~{3,})/)?.[1];
    if (marker && (!fence || marker.startsWith(fence))) fence = fence ? '' : marker;
    return marker || fence || /^\s{0,9}>/.test(line) ? [] : [line.slice(0, 2000).replaceAll('\u00a0', ' ')];
  });
}

export function labelled(lines: readonly string[], label: string): string[] {
  const pattern = new RegExp(`^ {0,3}(?:#+ |- )?${label} ?[:：] *(.*)`, 'i');
  return lines.flatMap(
    (line) =>
      line
        .replace(/^\ufeff|[*`]/g, '')
        .match(pattern)?.[1]
        ?.trim() ?? [],
  );
}

/** The one value that every such line gives. Lines that disagree, or offer a choice, give none. */
function single<Value extends string>(values: readonly string[], allowed: readonly Value[]): Value | undefined {
  const pattern = new RegExp(`\\b(${allowed.map((value) => value.replaceAll('_', '[_ ]')).join('|')})(?:ed)?\\b`, 'gi');
  const found = values.flatMap((value) => {
    // What follows a dash or a bracket is comment.
    const head = value.split(/\s[-–—(]|[.,;] /)[0] ?? '';
    const words = [...head.matchAll(pattern)].map((match) => match[1]?.replaceAll(' ', '_').toLowerCase());
    return /^[^\p{L}]*$/u.test(head.replace(pattern, '')) && words.length > 0 ? words : [undefined];
  });
  return new Set(found).size === 1 ? allowed.find((value) => value.toLowerCase() === found[0]) : undefined;
}

/** Reads a subagent's last message. A pass that lists a critical or important finding is a failure. */
export function readReport(message: string): AgentReport {
  const text =
    message.length > KEPT_CHARS ? `${message.slice(0, KEPT_CHARS / 2)}\n…\n${message.slice(-KEPT_CHARS / 2)}` : message;
  // Half a report could hide a failure, so one past the limit has no verdict.
  const lines = message.length > MAX_REPORT_CHARS ? [] : ownLines(message);
  const all = lines.flatMap((line): ReviewFinding[] => {
    const [, severity, rest] =
      line.match(/^\s{0,9}(?:[-*+]|\d{1,3}[.)]) {1,3}\*{0,2}\[(critical|important|minor)\]\*{0,2}:? *(.+)/i) ?? [];
    if (!severity || !rest || /^(none|n\/a)\.?$/i.test(rest.trim())) return [];
    return [{ severity: severity.toLowerCase() as ReviewFinding['severity'], text: clip(rest.trim(), 600) }];
  });
  const verdict = single(labelled(lines, 'VERDICT'), ['pass', 'fail']);
  const status = single(labelled(lines, 'STATUS'), ['DONE_WITH_CONCERNS', 'DONE', 'NEEDS_CONTEXT', 'BLOCKED']);
  const [noRed] = labelled(lines, 'NO[-_ ]RED');
  return {
    text,
    findings: all.slice(0, MAX_FINDINGS),
    ...(verdict && { pass: verdict === 'pass' && all.every(({ severity }) => severity === 'minor') }),
    ...(status && { status }),
    ...(noRed && { noRed }),
  };
}
