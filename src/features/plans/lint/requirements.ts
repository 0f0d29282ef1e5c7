import { REQUIREMENT } from '../../../lib/languages/plan-phrases';
import { says } from '../../../lib/languages/words';
import type { Document } from '../read/document';
import { passagesOf } from '../read/prose';

export interface Requirement {
  /** `FR-3`, or `3` for an item of a numbered list. */
  readonly id: string;
  readonly text: string;
}

const PREFIX = '(?:N?FR|REQ|RQ|R|AC|SC|US|BR|TR)(?:-[A-Z]{2,8}(?=-))?';
const NUMBER = '\\d{1,4}(?:\\.\\d{1,3})?';
const DEFINED = new RegExp(
  `^[|*_\`[( ]{0,6}(?:(${PREFIX}-?${NUMBER})|${REQUIREMENT} ?(${NUMBER}))(?![\\w])[*_\`\\]):：.|]{0,5}[:：.|—– -]{0,6}`,
);
const CITED = new RegExp(
  `(?<![A-Za-z])(?:(${PREFIX})-?|${REQUIREMENT}[:：* #]{0,5})(${NUMBER})((?: ?(?:,|、|/|&|and|[–—~-]|\\.\\.|to|through) ?(?:${PREFIX}-?)?${NUMBER}){0,30})`,
  'g',
);
const JOINED = new RegExp(` ?(\\S+?) ?(?:(${PREFIX})-?)?(${NUMBER})`, 'g');
const WIDEST_RANGE = 200;

/** `FR-003` and `FR3` are one requirement, and so are `R3` and "requirement 3". */
export const keyOf = (id: string): string =>
  id
    .toUpperCase()
    .replace(/-?(?<![\d.])0*(?=\d)/, '')
    .replace(/^R(?:EQ|Q)?(?=\d)/, '');

/** Those with ids such as `FR-3`, else the numbered items under a heading of requirements. */
export function requirementsOf(document: Document): Requirement[] {
  const passages = passagesOf(document);
  const ends = new Map(document.headings.map(({ line, endLine }) => [line, endLine]));
  const named = passages.flatMap(({ text, line }) => {
    const [whole, id, number] = text.match(DEFINED) ?? [];
    if (!whole) return [];
    // Under a heading, as in Kiro's requirements, the section is the requirement.
    const body = document.lines.slice(line, ends.get(line) ?? line).filter((each) => !each.startsWith('#'));
    const wording = [text.slice(whole.length), ...body].join(' ').replace(/\s+/g, ' ').trim();
    return [{ id: id ?? number ?? '', text: wording }];
  });
  const section = document.headings.find(({ text, level }, n) => says('requirements', text) && (level > 1 || n > 0));
  const listed = section ? passagesOf(document, section.line, section.endLine) : [];
  const numbered = listed
    .filter(({ bullet, indent }) => bullet === 'number' && indent < 2)
    .map(({ text }, n) => ({ id: String(n + 1), text }));
  const all = (named.length > 0 ? named : numbered).filter(({ text }) => !text.startsWith('~~'));
  return [...new Map(all.toReversed().map((each) => [keyOf(each.id), each])).values()].reverse();
}

/** The keys of the requirements that a text cites, with lists and ranges such as `R1, R3–R5` spelled out. */
export function citedIn(text: string): string[] {
  return [...text.matchAll(CITED)].flatMap(([, first = '', number = '', rest = '']) => {
    let [prefix, last] = [first, number];
    const keys = [keyOf(prefix + number)];
    for (const [, joint = '', own, next = ''] of rest.matchAll(JOINED)) {
      prefix = own ?? prefix;
      if (/^(?:[–—~-]|\.\.|to|through)$/.test(joint))
        for (let n = Number(last) + 1; n < Math.min(Number(next), Number(last) + WIDEST_RANGE); n++)
          keys.push(keyOf(prefix + n));
      keys.push(keyOf(prefix + next));
      last = next;
    }
    return keys;
  });
}
