import { says } from '../../../lib/languages/words';
import { clip } from '../../../lib/text/excerpt';
import { sectionEnd } from '../../../lib/text/markdown';
import type { Document } from './document';
import type { TaskSpan } from './plan';

interface Item {
  readonly line: number;
  readonly indent: number;
  /** spec-kit's `T012`, OpenSpec's `2.1` or Kiro's `3`. */
  readonly id: string | undefined;
  readonly text: string;
  readonly isHeading: boolean;
}

type Group = Pick<TaskSpan, 'title' | 'line' | 'endLine' | 'done'>;

/** Kiro marks an optional item with `*`, and one in hand with `-` or `~`. */
const BOX = /^([ \t]*)(?:[-*+]|\d{1,4}[.)])[ \t]+\[[ xX~-]\]\\?\*?[ \t]+/;
const ID =
  /^[*_[`]{0,3}(T-?\d{2,4}[a-z]?(?:\.\d+)?|\d{1,3}(?:\.\d{1,3}){0,3}[a-z]?(?=\.?[*\]: ]))(?![a-z\d])[.:*_\]` ]*/i;
const TICKED_HEADING = /✅|\[x\]/i;
/** More small items than this, with no heading to part them, are too much for one review. */
const MOST_ITEMS = 12;

function itemsOf({ lines, inFence, bodyLine, headings }: Document): Item[] {
  const headed = new Map(headings.map(({ line, text }) => [line, text.replace(/^(?:\[.\]|[^\w[*])+/, '')]));
  return lines.flatMap((written, n) => {
    const box = n + 1 < bodyLine || inFence(n + 1) ? null : written.match(BOX);
    const rest = box ? written.slice(box[0].length) : (headed.get(n + 1) ?? '');
    const [label = '', id] = rest.match(ID) ?? [];
    if (!box && !id?.startsWith('T')) return [];
    const indent = box?.[1]?.replaceAll('\t', '    ').length ?? -1;
    return [{ line: n + 1, indent, id, text: rest.slice(label.length), isHeading: !box }];
  });
}

/** The lines of the items that carry an id. A plan that has several is a checklist. */
export const numberedItems = (document: Document): number[] =>
  itemsOf(document).flatMap(({ id, line }) => (id ? line : []));

/** The items that are no part of another, by indent or by number. */
function outermost(items: readonly Item[], { headings }: Document): Item[] {
  const kept: Item[] = [];
  let next = 0;
  for (const item of items) {
    const last = kept.at(-1);
    while ((headings[next]?.line ?? Number.POSITIVE_INFINITY) <= (last?.line ?? 0)) next++;
    const sameSection = (headings[next]?.line ?? Number.POSITIVE_INFINITY) > item.line;
    if (!last || !sameSection || !(item.indent > last.indent || item.id?.startsWith(`${last.id}.`))) kept.push(item);
  }
  return kept;
}

/** Splits a list into the fewest parts of at most `most`, all of about one size. */
export function inParts<Each>(list: readonly Each[], most: number): Each[][] {
  const size = Math.ceil(list.length / Math.ceil(list.length / most));
  return list.flatMap((_, n) => (n % size === 0 ? [list.slice(n, n + size)] : []));
}

/** For a plan whose tasks have no ids of their own. */
export const numberedTasks = (spans: readonly Omit<TaskSpan, 'id' | 'struck'>[]): TaskSpan[] =>
  spans.map((span, n) => ({ ...span, id: String(n + 1), struck: span.title.startsWith('~~') }));

export const titleOf = (texts: readonly string[]): string =>
  clip(texts.map((text) => text.replace(/\*\*|\[(?:P|US\d+)\] ?/g, '').trim()).join('; '), 160);

/** The outermost sections that part the items, as spec-kit's phases do. A section that holds them all parts nothing. */
function sectionsOf(items: readonly Item[], document: Document): Omit<Group, 'done'>[] {
  const { headings } = document;
  const before = new Uint32Array(document.lines.length + 2);
  for (const { line } of items) before[line] = 1;
  for (let line = 1; line < before.length; line++) before[line] = (before[line] ?? 0) + (before[line - 1] ?? 0);
  const sections: Omit<Group, 'done'>[] = [];
  let end = 0;
  headings.forEach(({ text, line }, n) => {
    const endLine = sectionEnd(document, n);
    const held = (before[endLine] ?? 0) - (before[line - 1] ?? 0);
    if (line <= end || held === 0 || held === items.length) return;
    sections.push({ title: text.replace(/^\d[\d.]*[.)]? /, ''), line, endLine });
    end = endLine;
  });
  return sections;
}

/** Tests and the code that they test are one task, whichever comes first. Tests alone could not pass, or not fail. */
function withTheirTests(groups: readonly Group[]): Group[] {
  const joined: Group[] = [];
  let waiting = false;
  for (const group of groups) {
    const last = joined.at(-1);
    const first = says('testsFirst', group.title);
    const follows = !first && says('onlyTests', group.title.replace(/^[^:：]{0,12}[:：] ?/, ''));
    if (last && (waiting || follows))
      joined.splice(-1, 1, {
        ...group,
        title: titleOf([last.title, group.title]),
        line: last.line,
        done: Boolean(last.done && group.done),
      });
    else joined.push(group);
    waiting = first || (follows && !last);
  }
  return joined;
}

/**
 * A list of boxes as tasks worth a review: one for each section, or for each item that has details of its own.
 * Ticks have no say in the grouping, so a task keeps its number while its run ticks the list.
 */
export function checklistTasks(document: Document, from = 1): TaskSpan[] {
  const { lines, headings } = document;
  const all = itemsOf(document).filter(({ line }) => line >= from);
  const outer = outermost(all, document);
  // Beside numbered items, a section of bare boxes is a list of things to confirm, such as spec-kit's own validation.
  const numbered = outer.filter(({ id }) => id);
  const items = numbered.length * 3 >= outer.length || numbered[0]?.id?.startsWith('T') ? numbered : outer;
  const ends = new Map<Item, number>();
  let next = 0;
  items.forEach((item, n) => {
    while ((headings[next]?.line ?? Number.POSITIVE_INFINITY) <= item.line) next++;
    ends.set(item, Math.min(items[n + 1]?.line ?? lines.length + 1, headings[next]?.line ?? lines.length + 1) - 1);
  });
  const endOf = (item: Item | undefined): number => (item && ends.get(item)) ?? 0;
  const within = (some: readonly Item[], from: number, to: number): Item[] =>
    some.filter(({ line }) => line >= from && line <= to);
  const isDone = (item: Item): boolean => {
    const boxes = lines.slice(item.line - 1, endOf(item)).flatMap((text) => text.match(BOX)?.[0] ?? []);
    if (item.isHeading && TICKED_HEADING.test(lines[item.line - 1] ?? '')) return true;
    return boxes.length > 0 && boxes.every((box) => /\[x/i.test(box));
  };
  const standsAlone = (item: Item): boolean =>
    /^\d+$/.test(item.id ?? '') && lines.slice(item.line, endOf(item)).some((text) => /^\s*[-*+] /.test(text));
  const fromItems = (some: readonly Item[]): Group[] =>
    (some.some(standsAlone) ? some.map((item) => [item]) : inParts(some, MOST_ITEMS)).map((part) => ({
      title: titleOf(part.map(({ text }) => text)),
      line: part[0]?.line ?? 0,
      endLine: endOf(part.at(-1)),
      done: part.every(isDone),
    }));
  const groups: Group[] = [];
  let end = 0;
  for (const section of items.some(standsAlone) ? [] : sectionsOf(items, document)) {
    groups.push(...fromItems(within(items, end + 1, section.line - 1)));
    groups.push({ ...section, done: within(items, section.line, section.endLine).every(isDone) });
    end = section.endLine;
  }
  const rest = fromItems(within(items, end + 1, lines.length));
  const tasks = items.some(standsAlone) ? rest : withTheirTests([...groups, ...rest]);
  return numberedTasks(tasks.map((group) => ({ ...group, bodyLine: group.line })));
}
