import { says } from '../../../lib/languages/words';
import type { Document } from './document';
import { asOne, inParts, numberedTasks, type Span, type TaskSpan } from './task-span';

/** Its `endLine` is at first that of its section, and it has an `indent` of -1 if it is a heading. */
interface Item extends Span {
  readonly indent: number;
  /** spec-kit's `T012`, OpenSpec's `2.1` or Kiro's `3`. */
  readonly id: string | undefined;
}

/** Kiro marks an optional item with `*`, and one in hand with `-` or `~`. */
const BOX = /^([ \t]*)(?:[-*+]|\d{1,4}[.)])[ \t]+\[[ xX~-]\]\\?\*?[ \t]+/;
const ID =
  /^[*_[`]{0,3}(T-?\d{2,4}[a-z]?(?:\.\d+)?|\d{1,3}(?:\.\d{1,3}){0,3}[a-z]?(?=\.?[*\]: ]))(?![a-z\d])[.:*_\]` ]*/i;
const TICKED_HEADING = /✅|\[x\]/i;
/** More small items than this, with no heading to part them, are too much for one review. */
const MOST_ITEMS = 12;

export function itemsOf({ lines, inFence, bodyLine, headings }: Document): Item[] {
  const headingAt = new Map(headings.map((heading) => [heading.line, heading]));
  let endLine = (headings[0]?.line ?? lines.length + 1) - 1;
  return lines.flatMap((written, n) => {
    const heading = headingAt.get(n + 1);
    endLine = heading?.ownEnd ?? endLine;
    const box = n + 1 < bodyLine || inFence(n + 1) ? null : written.match(BOX);
    const rest = box ? written.slice(box[0].length) : (heading?.text.replace(/^(?:\[.\]|[^\w[*])+/, '') ?? '');
    const [label = '', id] = rest.match(ID) ?? [];
    if (!box && !id?.startsWith('T')) return [];
    const indent = box?.[1]?.replaceAll('\t', '    ').length ?? -1;
    return [{ line: n + 1, endLine, indent, id, title: rest.slice(label.length) }];
  });
}

/** The items that are work and no part of another, by indent or by number. Each runs up to the next. */
function workItems(all: readonly Item[], { lines }: Document): Item[] {
  const outer: Item[] = [];
  for (const item of all) {
    const last = outer.at(-1);
    const sameSection = last && item.line <= last.endLine;
    if (!sameSection || !(item.indent > last.indent || item.id?.startsWith(`${last.id}.`))) outer.push(item);
  }
  // Beside numbered items, a section of bare boxes is a list of things to confirm, such as spec-kit's own validation.
  const numbered = outer.filter(({ id }) => id);
  const items = numbered.length * 3 >= outer.length || numbered[0]?.id?.startsWith('T') ? numbered : outer;
  return items.map((item, n) => {
    const endLine = Math.min(item.endLine, (items[n + 1]?.line ?? Number.POSITIVE_INFINITY) - 1);
    const own = lines.slice(item.line - 1, endLine);
    const boxes = own.flatMap((text) => text.match(BOX)?.[0] ?? []);
    const allTicked = boxes.length > 0 && boxes.every((box) => /\[x/i.test(box));
    return { ...item, endLine, done: allTicked || (item.indent < 0 && TICKED_HEADING.test(own[0] ?? '')) };
  });
}

/** A task for each outermost section that parts the items, as spec-kit's phases do. One that holds them all parts nothing. */
function bySection(items: readonly Item[], { headings }: Document): Span[] {
  const tasks: Span[] = [];
  let [taken, next] = [0, 0];
  const firstFrom = (line: number): number => {
    while ((items[next]?.line ?? line) < line) next++;
    return next;
  };
  for (const { text, line, endLine } of headings) {
    const first = firstFrom(line);
    const holds = (item: Item | undefined): boolean => item !== undefined && item.line <= endLine;
    if (!holds(items[first]) || (first === 0 && holds(items.at(-1)))) continue;
    tasks.push(...inParts(items.slice(taken, first), MOST_ITEMS).map(asOne));
    taken = firstFrom(endLine + 1);
    const done = items.slice(first, taken).every((item) => item.done);
    tasks.push({ title: text.replace(/^\d[\d.]*[.)]? /, ''), line, endLine, done });
  }
  return [...tasks, ...inParts(items.slice(taken), MOST_ITEMS).map(asOne)];
}

/** Tests and the code that they test are one task, whichever comes first. Tests alone could not pass, or not fail. */
function withTheirTests(groups: readonly Span[]): Span[] {
  const joined: Span[] = [];
  let waiting = false;
  for (const group of groups) {
    const last = joined.at(-1);
    const first = says('testsFirst', group.title);
    const follows = !first && says('onlyTests', group.title.replace(/^[^:：]{0,12}[:：] ?/, ''));
    if (last && (waiting || follows)) joined.splice(-1, 1, asOne([last, group]));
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
  const listed = itemsOf(document).filter(({ line }) => line >= from);
  const items = workItems(listed, document);
  const hasDetails = ({ id = '', line, endLine }: Item): boolean =>
    /^\d+$/.test(id) && document.lines.slice(line, endLine).some((text) => /^\s*[-*+] /.test(text));
  return numberedTasks(
    items.some(hasDetails) ? inParts(items, 1).map(asOne) : withTheirTests(bySection(items, document)),
  );
}
