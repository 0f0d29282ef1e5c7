import { clip } from '../../lib/text/excerpt';
import { outsideFences, splitLines } from '../../lib/text/markdown';
import type { ReviewFinding, RunEntry } from '../ledger/schema';

type Severity = ReviewFinding['severity'];

const SCALES: Readonly<Record<Severity, string>> = {
  critical: 'critical|blocker|p0|치명적|심각|严重|致命的',
  important: 'important|major|high|blocking|must[ -]fix|p1|중요|重要',
  minor: 'minor|medium|low|nit(?:pick)?s?|suggestions?|p[23]|경미|사소|次要|軽微',
};
const LEVEL = `(${Object.values(SCALES).join('|')})`;
const NOUN = '(?: (?:issues?|findings?|problems?|bugs?|severity|priority))?(?: ?\\([^)]{0,40}\\))?';
const pattern = (source: string): RegExp => new RegExp(source, 'iu');

const BULLET = /^(?:[-*+•]|\d{1,3}[.)])\s+/;
const HEADING = pattern(`^\\[?${LEVEL}\\]?${NOUN}[:：]?$`);
/** Each gives the severity and the text, in that order. */
const TAGGED = pattern(`^(?:(?:finding|issue) ?#?\\d*\\W{0,3}?)?[[(](?:severity: ?)?${LEVEL}[\\])][\\s:：–—-]*(.+)`);
const LABELLED = pattern(`^${LEVEL}${NOUN}(?: ?[:：]| [-–—]|—) *(.+)`);
const ELSEWHERE = pattern(`[[(]${LEVEL}[\\])]|\\bseverity"?[:：] ?"?${LEVEL}\\b|\\| *${LEVEL} *(?=\\|)`);
const DRESSED_LEVEL = new RegExp(`(\`|__)((?:- )?[[(]?${LEVEL}(?![\\p{L}\\d]|_\\p{L})[^\`]*?)\\1`, 'giu');
const LOCATION = /[\w-]\.[a-z]\w{0,9}\b|\w:\d|\bline \d/i;
const NO_FINDING =
  /^\W*(?:(?:none|nothing|n\/a|없음|없습니다|无|なし)(?![\p{L}\d])(?! (?:of|is|checks|tests|calls|\w+s the)\b)|no (?:\w+ ){0,3}(?:issues?|findings?|problems?|concerns?)\b|\d+\W*$|\d+ ?[,;|/·]|0 |$)/iu;
const SETTLED =
  /^\W*(?:fixed|resolved|addressed)(?:[:.,)\]]| [-–—([])|(?:[-–—:(→.|]|\bnow) *\W{0,3}(?:fixed|resolved|addressed)(?:\W*$|[:.,;)]| [-–—(])/i;

/** A critical or important finding fails a review, whatever its verdict says. */
export const blocks = ({ severity }: ReviewFinding): boolean => severity !== 'minor';

const severityOf = (word = ''): Severity =>
  (['critical', 'important'] as const).find((level) => pattern(`^(?:${SCALES[level]})$`).test(word)) ?? 'minor';

/** A line without its list mark, heading mark, emphasis or leading emoji. Code in it stays as it was written. */
const withCode = (line: string): string =>
  line
    .trim()
    .replace(/^#+\s+/, '')
    .replace(DRESSED_LEVEL, '$2')
    .replace(/(`[^`]*`)|\*\*/g, '$1')
    .replace(BULLET, '')
    .replace(/^(?:[\p{Extended_Pictographic}\s*_]|\ufe0f)+/u, '')
    .replace(pattern(`^${LEVEL}[*_]`), '$1');

/** The same without the marks of code, which is what the patterns expect. */
const bare = (line: string): string => withCode(line.replace(/__|`/g, ''));

/** A finding that names its own severity. */
function selfRated(line: string, text: string): ReviewFinding | undefined {
  const [, tag, tagged] = text.match(TAGGED) ?? [];
  if (tagged) return { severity: severityOf(tag), text: tagged };
  const [, label, rest] = text.match(LABELLED) ?? [];
  const listed = BULLET.test(line.trim().replace(/^\*\*/, '')) || /^\s*[#|]/.test(line);
  // In running text, "Important: I ran no tests" is a remark.
  if (rest && (listed || severityOf(label) === 'critical' || LOCATION.test(rest)))
    return { severity: severityOf(label), text: rest };
  const [whole = '', bracketed, ...others] = text.match(ELSEWHERE) ?? [];
  const word = bracketed ?? others.find(Boolean);
  const isTableHead = /^\|.*\| *(?:minor|low) *\|/i.test(text) && severityOf(word) !== 'minor';
  if (!word || isTableHead || (bracketed && !listed)) return undefined;
  const remainder = text.replace(whole, '').replace(/^[\s|]+|[\s|]+$/g, '');
  return { severity: severityOf(word), text: remainder || text };
}

/** Findings as models write them: tagged, labelled, in a table, or listed under a heading that names the severity. */
export function readFindings(lines: readonly string[]): ReviewFinding[] {
  const findings: ReviewFinding[] = [];
  let section: { severity: Severity; depth: number } | undefined;
  for (const line of lines) {
    const text = bare(line);
    const depth = line.match(/^\s*(#+)\s/)?.[1]?.length ?? 0;
    const heading = text.match(HEADING);
    if (heading) {
      section = { severity: severityOf(heading[1]), depth: depth || 7 };
      continue;
    }
    const listed = BULLET.test(line.replace(/^ ?(?:\*\*)?/, ''));
    const isTitle = !listed && (/^\*\*[^*]+\*\*:?$|^\S.{0,40}:$/.test(line.trimEnd()) || /^verdict\b/i.test(text));
    if (section && (depth > 0 ? depth <= section.depth : isTitle && !LOCATION.test(text))) section = undefined;
    const isItem = listed || depth > 0 || (/^\S/.test(line) && LOCATION.test(text));
    const found = selfRated(line, text) ?? (section && isItem ? { severity: section.severity, text } : undefined);
    if (!found || NO_FINDING.test(found.text) || SETTLED.test(text) || SETTLED.test(found.text)) continue;
    const written = selfRated(line, withCode(line))?.text ?? withCode(line);
    findings.push({ severity: found.severity, text: clip(written.trim(), 600) });
  }
  return findings;
}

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
  const labelLine = new RegExp(`^ {0,3}(?:#+ |- )?${label} ?[:：] *(.*)`, 'i');
  const plain = lines.map((line) => line.replace(/^\ufeff|[*`]/g, ''));
  return plain.flatMap((line) => line.match(labelLine)?.[1]?.trim() ?? []);
}

/** The one value that every such line gives. Lines that disagree, or offer a choice, give none. */
function single<Value extends string>(values: readonly string[], allowed: readonly Value[]): Value | undefined {
  const anyValue = new RegExp(
    `\\b(${allowed.map((value) => value.replaceAll('_', '[_ ]')).join('|')})(?:ed)?\\b`,
    'gi',
  );
  const found = values.flatMap((value) => {
    // What follows a dash or a bracket is comment.
    const head = value.split(/\s[-–—(]|[.,;] /)[0] ?? '';
    const words = [...head.matchAll(anyValue)].map((match) => match[1]?.replaceAll(' ', '_').toLowerCase());
    return /^[^\p{L}]*$/u.test(head.replace(anyValue, '')) && words.length > 0 ? words : [undefined];
  });
  return new Set(found).size === 1 ? allowed.find((value) => value.toLowerCase() === found[0]) : undefined;
}

/** A reviewer who says that it could not review must not be pressed for a verdict. */
export const declinesVerdict = (message: string): boolean =>
  single(labelled(ownLines(message), 'VERDICT'), ['none']) !== undefined;

/** Reads a subagent's last message. */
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
  const [reach = '', loosens, proof] = ['CHECKED', 'LOOSENS', 'PROOF'].map((label) => said(label).at(-1));
  const checked = reach.toLowerCase().match(/^(live|tests|types)\b/)?.[0];
  return {
    text,
    findings: all.slice(0, MAX_FINDINGS),
    ...(verdict && { pass: verdict === 'pass' && !all.some(blocks) }),
    ...(status && { status }),
    ...(noRed && { noRed }),
    ...(discoveries.length > 0 && { discoveries }),
    ...(checked && { checked }),
    ...(loosens && { loosens }),
    ...(proof && { proof }),
  };
}
