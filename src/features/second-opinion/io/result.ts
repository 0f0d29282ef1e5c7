import { resolve } from 'node:path';
import { compact } from '../../../lib/list';
import { count, fewOf, oneLine } from '../../../lib/text/excerpt';
import { pathWithin } from '../../../lib/text/paths';
import { type Tokens, tokensText } from '../../../system/models/content';
import type { Remark } from '../opinion-schema';
import type { Matter } from './matter';
import type { Heard } from './panel';

interface Merged extends Remark {
  /** The members who raised it, the author of `text` first. */
  readonly by: string[];
  /** The other members' words, where they differ. Merging never loses what one of them said. */
  readonly also: string[];
  readonly misplaced?: 'no such file' | 'no such line';
}

export interface PanelResult extends Pick<Matter, 'withheld'> {
  /** One failure fails it. A pass needs every member's. */
  readonly verdict: 'pass' | 'fail' | 'incomplete';
  readonly subject: string;
  readonly members: readonly Omit<Heard, 'findings'>[];
  readonly findings: readonly Merged[];
  readonly oneFamily: boolean;
  readonly parts: number;
  readonly tokens: Tokens;
}

const SEVERITIES = ['critical', 'important', 'minor'];
const NEARBY_LINES = 3;

/** Gives a finding's path as the repository spells it, and what is wrong with its place, if anything. */
function locator({ root, linesOf }: Matter): (given: string, line: number) => Pick<Merged, 'path' | 'misplaced'> {
  const known = new Map<string, number | undefined>();
  const lengthOf = (path: string) => (known.has(path) ? known : known.set(path, linesOf(path))).get(path);
  return (given, line) => {
    if (given === '') return { path: '' };
    const path = [given, given.replace(/^[ab]\//, '')]
      .map((each) => pathWithin(root, resolve(root, each)) ?? each)
      .find((each) => lengthOf(each) !== undefined);
    if (path === undefined) return { path: given, misplaced: 'no such file' };
    return line < 0 || line > (lengthOf(path) ?? 0) ? { path, misplaced: 'no such line' } : { path };
  };
}

const wordsOf = (text: string): Set<string> => new Set(text.toLowerCase().match(/[\p{L}\p{N}_]{3,}/gu));

/** Above 0 when two findings on one file are taken to be the same. The further apart, the more alike they must read. */
function likeness(a: Remark, b: Remark): number {
  const apart = a.line > 0 && b.line > 0 ? Math.abs(a.line - b.line) : undefined;
  if (apart !== undefined && apart > NEARBY_LINES) return 0;
  const [left, right] = [wordsOf(a.text), wordsOf(b.text)];
  const shared = [...left].filter((word) => right.has(word)).length / Math.max(1, Math.min(left.size, right.size));
  return apart === 0 ? 1 + shared : shared >= (apart === undefined ? 0.6 : 0.3) ? shared : 0;
}

const bySeverity = (a: Remark, b: Remark): number => SEVERITIES.indexOf(a.severity) - SEVERITIES.indexOf(b.severity);

/** Gravest first, then by agreement. */
function mergeFindings(heard: readonly Heard[], matter: Matter): Merged[] {
  const locate = locator(matter);
  const byPath = new Map<string, Merged[]>();
  const all = heard.flatMap(({ name, findings }) => findings.map((finding) => ({ ...finding, name })));
  for (const { name, ...remark } of all.sort(bySeverity)) {
    const place = locate(remark.path.trim(), remark.line);
    const finding = { ...remark, ...place, path: oneLine(place.path, 300), text: oneLine(remark.text, 1200) };
    const earlier = byPath.get(finding.path) ?? [];
    const [same] = earlier
      .filter(({ by, text, line }) => !by.includes(name) || (text === finding.text && line === finding.line))
      .filter((other) => likeness(other, finding) > 0)
      .sort((a, b) => likeness(b, finding) - likeness(a, finding));
    if (!same) byPath.set(finding.path, [...earlier, { ...finding, by: [name], also: [] }]);
    else if (!same.by.includes(name)) {
      same.by.push(name);
      if (![same.text, ...same.also].includes(finding.text)) same.also.push(finding.text);
    }
  }
  return [...byPath.values()].flat().sort((a, b) => bySeverity(a, b) || b.by.length - a.by.length);
}

export function panelResult(heard: readonly Heard[], matter: Matter, tokens: Tokens): PanelResult {
  const verdicts = heard.map(({ verdict }) => verdict);
  const answered = heard.filter(({ verdict }) => verdict !== 'none');
  return {
    verdict: verdicts.includes('fail') ? 'fail' : verdicts.includes('none') ? 'incomplete' : 'pass',
    members: heard.map(({ findings, ...member }) => member),
    findings: mergeFindings(heard, matter),
    oneFamily: new Set(answered.map(({ family }) => family)).size === 1,
    subject: matter.title,
    parts: matter.briefs.length,
    withheld: matter.withheld,
    tokens,
  };
}

export function findingText({ path, line, misplaced, text, also }: Merged): string {
  const place = `${path}${path && line ? `:${line}` : ''}${misplaced ? ` (${misplaced})` : ''}`;
  return compact([place, text, ...also.map((words) => `Also: ${words}`)]).join(' ');
}

export const withheldText = (withheld: readonly string[]): string =>
  withheld.length > 0 ? `\nNot sent and not reviewed, because git ignores them: ${fewOf(withheld, 10)}.` : '';

export function resultText({ verdict, subject, members, findings, oneFamily, withheld, tokens }: PanelResult): string {
  const answered = members.filter((member) => member.verdict !== 'none');
  const passed = members.filter((member) => member.verdict === 'pass').length;
  const split = verdict === 'fail' && passed > 0 ? ' The panel disagrees, and one failure is enough.' : '';
  const agreement = ({ by }: Merged): string => `${by.length} of ${answered.length}: ${by.join(', ')}`;
  return compact([
    `Review of ${subject}: ${verdict}. ${passed} of ${count(members.length, 'member')} passed it.${split}`,
    ...members.map(({ name, verdict, summary, error }) =>
      compact([`${name}: ${verdict === 'none' ? 'no verdict' : verdict}.`, summary, error]).join(' '),
    ),
    ...findings.map((finding) => `- [${finding.severity}] ${findingText(finding)} (${agreement(finding)})`),
    withheldText(withheld).trim(),
    oneFamily && `The panel was all one family (${answered[0]?.family}), so it may share blind spots.`,
    tokens.input > 0 && `Used ${tokensText(tokens)}.`,
  ]).join('\n');
}
