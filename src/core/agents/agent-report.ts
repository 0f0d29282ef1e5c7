import { clip } from '../../lib/text/excerpt';
import { outsideFences, splitLines } from '../../lib/text/markdown';
import type { RunEntry } from '../ledger/schema';
import { readFindings } from './findings';

export type AgentReport = Omit<RunEntry<'reported'>, 'type' | 'seq' | 'at' | 'agent' | 'tree' | 'head'>;

const MAX_REPORT_CHARS = 1_000_000;
const KEPT_CHARS = 4000;
const MAX_FINDINGS = 100;
const NOTHING = /^\W{0,3}(none|no|nothing|n\/a|not (needed|applicable))?\W{0,3}$|^(none|n\/a)\b/i;

/** `VERDICT: none` is how a reviewer says this. The commonest words are known too, for one that adds a pass to them. */
const UNREAD =
  /\b(?:(?:could ?n[o'’]t|can ?n?[o'’]t|unable to|not able to|did ?n[o'’]t|failed to) (?:read|open|access|load|review) (?:the|my|this|any) (?:diff|brief|patch|changes?)(?=[.,;:]|$| (?:so|because|but|and|as|at)\b)|reviewed nothing\b(?! else| beyond| outside))/i;

/** The agent's own lines, without emphasis. Fenced, quoted and indented text may be the code under review. */
const ownLines = (message: string): string[] =>
  outsideFences(splitLines(message)).flatMap((line) =>
    /^\s{0,9}>/.test(line) ? [] : line.slice(0, 2000).replaceAll('\u00a0', ' '),
  );

function labelled(lines: readonly string[], label: string): string[] {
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

/** A reviewer who says that it could not review must not be pressed for a verdict. */
export const declinesVerdict = (message: string): boolean =>
  single(labelled(ownLines(message), 'VERDICT'), ['none']) !== undefined;

/** Reads a subagent's last message. A pass that lists a critical or important finding is a failure. */
export function readReport(message: string): AgentReport {
  const text =
    message.length > KEPT_CHARS ? `${message.slice(0, KEPT_CHARS / 2)}\n…\n${message.slice(-KEPT_CHARS / 2)}` : message;
  // Half a report could hide a failure, so one past the limit has no verdict.
  const lines = message.length > MAX_REPORT_CHARS ? [] : ownLines(message);
  const all = readFindings(lines);
  const given = single(labelled(lines, 'VERDICT'), ['pass', 'fail']);
  const unread = lines.some((line) => UNREAD.test(line) && !all.some(({ text }) => line.includes(text)));
  const verdict = given === 'pass' && unread ? undefined : given;
  const status = single(labelled(lines, 'STATUS'), ['DONE_WITH_CONCERNS', 'DONE', 'NEEDS_CONTEXT', 'BLOCKED']);
  const [noRed] = labelled(lines, 'NO[-_ ]RED');
  const said = (label: string): string[] =>
    labelled(lines, label).flatMap((value) => (NOTHING.test(value) ? [] : [clip(value, 600)]));
  const discoveries = said('DISCOVERY').slice(0, 20);
  const [checked] =
    said('CHECKED')
      .at(-1)
      ?.toLowerCase()
      .match(/^(live|tests|types)\b/) ?? [];
  const [loosens, proof] = [said('LOOSENS').at(-1), said('PROOF').at(-1)];
  return {
    text,
    findings: all.slice(0, MAX_FINDINGS),
    ...(verdict && { pass: verdict === 'pass' && all.every(({ severity }) => severity === 'minor') }),
    ...(status && { status }),
    ...(noRed && { noRed }),
    ...(discoveries.length > 0 && { discoveries }),
    ...(checked && { checked }),
    ...(loosens && { loosens }),
    ...(proof && { proof }),
  };
}
