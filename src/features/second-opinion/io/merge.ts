import { oneLine } from '../../../lib/text/excerpt';
import type { Heard } from './ask-panel';
import type { Remark } from './opinion-schema';
import type { Locate } from './places';

export interface Merged extends Remark {
  /** The members who raised it, the author of `text` first. */
  readonly by: string[];
  /** The other members' words, where they differ. Merging never loses what one of them said. */
  readonly also: string[];
  readonly misplaced?: string;
}

const SEVERITIES = ['critical', 'important', 'minor'];
const NEARBY_LINES = 3;

const wordsOf = (text: string): Set<string> => new Set(text.toLowerCase().match(/[\p{L}\p{N}_]{3,}/gu));

/** The share of the shorter text's words that the other has too. */
function overlap(a: string, b: string): number {
  const [left, right] = [wordsOf(a), wordsOf(b)];
  return [...left].filter((word) => right.has(word)).length / Math.max(1, Math.min(left.size, right.size));
}

/** Above 0 when two findings on one file are taken to be the same. The further apart, the more alike they must read. */
function likeness(a: Remark, b: Remark): number {
  const apart = a.line > 0 && b.line > 0 ? Math.abs(a.line - b.line) : undefined;
  if (apart !== undefined && apart > NEARBY_LINES) return 0;
  const shared = overlap(a.text, b.text);
  return apart === 0 ? 1 + shared : shared >= (apart === undefined ? 0.6 : 0.3) ? shared : 0;
}

const bySeverity = (a: Remark, b: Remark): number => SEVERITIES.indexOf(a.severity) - SEVERITIES.indexOf(b.severity);

/** Gravest first, then by agreement. */
export function mergeFindings(heard: readonly Heard[], locate: Locate): Merged[] {
  const all = heard.flatMap(({ name, findings }) =>
    findings.map((finding): Merged => {
      const { path, ...place } = locate(finding.path.trim(), finding.line);
      return {
        ...finding,
        ...place,
        path: oneLine(path, 300),
        text: oneLine(finding.text, 1200),
        by: [name],
        also: [],
      };
    }),
  );
  const byPath = new Map<string, Merged[]>();
  for (const finding of all.toSorted(bySeverity)) {
    const earlier = byPath.get(finding.path) ?? [];
    byPath.set(finding.path, earlier);
    const [member = ''] = finding.by;
    const [same] = earlier
      .filter((other) =>
        other.by.includes(member) ? other.text === finding.text && other.line === finding.line : true,
      )
      .filter((other) => likeness(other, finding) > 0)
      .sort((a, b) => likeness(b, finding) - likeness(a, finding));
    if (!same) earlier.push(finding);
    else if (!same.by.includes(member)) {
      same.by.push(member);
      if (![same.text, ...same.also].includes(finding.text)) same.also.push(finding.text);
    }
  }
  return [...byPath.values()].flat().sort((a, b) => bySeverity(a, b) || b.by.length - a.by.length);
}
