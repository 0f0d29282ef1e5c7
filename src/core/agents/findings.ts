import { clip } from '../../lib/text/excerpt';
import type { ReviewFinding } from '../ledger/parts';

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
const LOCATION = /[\w-]\.[a-z]\w{0,9}\b|\w:\d|\bline \d/i;
const NOTHING =
  /^\W*(?:(?:none|nothing|n\/a|없음|없습니다|无|なし)(?![\p{L}\d])(?! (?:of|is|checks|tests|calls|\w+s the)\b)|no (?:\w+ ){0,3}(?:issues?|findings?|problems?|concerns?)\b|\d+\W*$|\d+ ?[,;|/·]|0 |$)/iu;
const SETTLED =
  /^\W*(?:fixed|resolved|addressed)(?:[:.,)\]]| [-–—([])|(?:[-–—:(→.|]|\bnow) *\W{0,3}(?:fixed|resolved|addressed)(?:\W*$|[:.,;)]| [-–—(])/i;

const severityOf = (word = ''): Severity =>
  (['critical', 'important'] as const).find((level) => pattern(`^(?:${SCALES[level]})$`).test(word)) ?? 'minor';

/** A line without its list mark, heading mark, emphasis or leading emoji. */
const bare = (line: string): string =>
  line
    .trim()
    .replace(/^#+\s+/, '')
    .replace(/\*\*|__|`/g, '')
    .replace(BULLET, '')
    .replace(/^(?:[\p{Extended_Pictographic}\s*_]|\ufe0f)+/u, '')
    .replace(pattern(`^${LEVEL}[*_]`), '$1');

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
    if (found && !NOTHING.test(found.text) && !SETTLED.test(text) && !SETTLED.test(found.text))
      findings.push({ severity: found.severity, text: clip(found.text.trim(), 600) });
  }
  return findings;
}
