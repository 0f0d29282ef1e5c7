import {
  DEPENDS,
  PHASE_COLUMN,
  PHASE_NUMBERS,
  PHASES_SECTION,
  STATUS_HEADER,
  STATUS_OR_WRAPPED,
  STEPS_SECTION,
} from '../../lib/languages/task-plan-labels';
import { inRanges, linesOf, readMarkdown, type Section, sectionsOf } from '../../lib/text/markdown';
import { boxSlot, itemAt, type Label, labelOf, plain, statusAt, statusLine, titleAndStatus } from './phase-line';
import type { Box, Slot } from './task-plan';

/** Patterns see no more of a line than this, so a very long one costs no more than a short one. */
const LINE_CHARS = 600;

export interface Outline {
  /** The start of a line, or nothing for one in a fence, a comment or the front matter. */
  readonly at: (line: number) => string;
  readonly whole: (line: number) => string;
  readonly length: number;
  readonly sections: readonly Section[];
}

export function outlineOf(text: string): Outline {
  const { lines, headings, inFence, bodyLine } = readMarkdown(text);
  let inComment = false;
  const visible = lines.map((line, n) => {
    if (n + 1 < bodyLine || inFence(n + 1)) return '';
    const hidden = inComment || line.trimStart().startsWith('<!--');
    if (hidden) inComment = !line.includes('-->');
    return hidden ? '' : line;
  });
  const whole = (line: number): string => visible[line - 1] ?? '';
  // A status line with `---` right under it is a heading to Markdown, but not to its writer.
  const meant = headings.filter(({ line, text }) =>
    /^\s*#/.test(whole(line)) ? true : /^\p{L}[^\n]*$/u.test(whole(line)) && !STATUS_OR_WRAPPED.test(text),
  );
  const sections = sectionsOf(meant, lines.length).map((each) => ({ ...each, text: each.text.slice(0, LINE_CHARS) }));
  return { at: (line) => whole(line).slice(0, LINE_CHARS), whole, length: lines.length, sections };
}

/** One place that names a phase. The same phase may have a heading, a list item and a table row. */
export interface Mention {
  readonly title: string;
  readonly label: Label | undefined;
  readonly line: number;
  readonly end: number;
  readonly slots: readonly Slot[];
  /** It lies in a section called "Phases" or the like. */
  readonly listed: boolean;
}

/** The sections that hold the list of phases: those that say so, else those called "Steps" or "Tasks". */
function phaseSections({ sections }: Outline): Section[] {
  const candidates = sections.filter(({ text }) => !labelOf(text) && text.length < 60);
  const ofPhases = candidates.filter(({ text }) => PHASES_SECTION.test(text));
  const belowTitle = ofPhases.filter(({ line }) => line !== sections[0]?.line);
  const steps = candidates.filter(({ text, level }) => STEPS_SECTION.test(text) && level > 1);
  return [belowTitle, steps, ofPhases].find((found) => found.length > 0) ?? [];
}

function fromHeadings({ sections, at }: Outline, listed: (line: number) => boolean): Mention[] {
  return sections.map(({ line, endLine: end }) => {
    const text = at(line).replace(/\s#+\s*$/, '');
    const { title, slots } = titleAndStatus(text, text.match(/^[\s#]*/)?.[0].length ?? 0, line);
    const [, before = '', mark] = text.match(/^([\s#]*\[)([ xX])\]/) ?? [];
    const own = mark ? [boxSlot(mark, before.length, line)] : [];
    const bare = title.replace(/^\[[ xX]\] ?/, '');
    return { title: bare, label: labelOf(bare), line, end, slots: [...slots, ...own], listed: listed(line) };
  });
}

/** Outermost list items, and bold lines that stand in for headings. */
function fromItems({ at, length, sections }: Outline, listed: (line: number) => boolean): Mention[] {
  const headings = new Set(sections.map(({ line }) => line));
  const mentions: Mention[] = [];
  let open: { mention: Omit<Mention, 'end'>; indent: number } | undefined;
  for (let line = 1; line <= length + 1; line++) {
    const text = at(line);
    const bold = /^(\*\*|phase )/i.test(text) && labelOf(text)?.sure && /^\W*[:：—–-]/.test(labelOf(text)?.rest ?? '');
    const item = bold ? { indent: -1, from: 0 } : itemAt(text, line);
    const sibling =
      item && (!open || item.indent <= open.indent + (open.indent < 0 ? 0 : 1)) && !statusLine(text, line);
    if (open && (sibling || headings.has(line) || line > length)) {
      mentions.push({ ...open.mention, end: line - 1 });
      open = undefined;
    }
    if (!sibling) continue;
    const { title, slots } = titleAndStatus(text, item.from, line);
    const own = 'box' in item && item.box ? [item.box] : [];
    // A ticked box outranks a stale word beside it, and a word says more than an empty box.
    const ordered = own[0]?.status === 'complete' ? [...own, ...slots] : [...slots, ...own];
    const mention = { title, label: labelOf(title), line, slots: ordered, listed: listed(line) };
    open = { mention, indent: item.indent };
  }
  return mentions;
}

const cellsOf = (text: string): { text: string; from: number }[] =>
  [...text.matchAll(/(?:\\\||[^|])+/g)]
    .map((cell) => ({ text: cell[0], from: cell.index }))
    .filter((cell) => cell.text.trim() || (cell.from > 0 && cell.from + cell.text.length < text.length));

function fromTables({ at, length }: Outline, listed: (line: number) => boolean): Mention[] {
  const mentions: Mention[] = [];
  let header: string[] | undefined;
  for (let line = 2; line <= length; line++) {
    const text = at(line);
    if (!text.includes('|')) header = undefined;
    else if (/^[\s|:-]+$/.test(text)) header ??= cellsOf(at(line - 1)).map((cell) => plain(cell.text));
    else if (header) {
      const cells = cellsOf(text);
      const statusCell = cells[header.findIndex((name) => STATUS_HEADER.test(name))];
      const slot = statusCell && statusAt(text, statusCell.from, line);
      const [first = '', second = ''] = cells.filter((cell) => cell !== statusCell).map((cell) => plain(cell.text));
      const ofPhases = header.slice(0, 2).some((name) => PHASE_COLUMN.test(name));
      const isNumber = /^[A-Z]?[\d.]*$/.test(first);
      const short = isNumber || labelOf(first)?.rest.trim() === '';
      const title = short && second ? `${isNumber && !labelOf(second) ? 'Phase ' : ''}${first}: ${second}` : first;
      const named = isNumber && labelOf(second) ? second : title;
      const inList = statusCell !== undefined && (ofPhases || listed(line));
      const label = ofPhases || !isNumber || inList ? labelOf(named) : undefined;
      mentions.push({ title: named, label, line, end: line, slots: slot ? [slot] : [], listed: inList });
    }
  }
  return mentions;
}

/** Everything that could name a phase, by form. */
export function mentionsIn(outline: Outline): Record<'headings' | 'items' | 'rows', Mention[]> {
  const sections = phaseSections(outline);
  const inside = inRanges(sections.map(({ line, endLine }) => ({ line: line + 1, endLine })));
  const directlyInside = inRanges(sections.map(({ line, ownEnd }) => ({ line: line + 1, endLine: ownEnd })));
  const [items, rows] = [fromItems(outline, directlyInside), fromTables(outline, directlyInside)];
  return { headings: fromHeadings(outline, inside), items, rows };
}

/** What stands under a phase's heading or item. */
export function bodyOf({ at }: Outline, { line, end }: Mention) {
  const boxes: Box[] = [];
  const needs: string[] = [];
  let status: Slot | 'unknown' | undefined;
  let inSubsection = false;
  for (const n of linesOf(line + 1, end)) {
    const text = at(n);
    const item = itemAt(text, n);
    inSubsection ||= text.startsWith('#');
    const written = item?.box ? undefined : statusLine(text, n);
    // Under a subheading, an unreadable "Status:" is more likely about something else.
    if (typeof status !== 'object' && written && !(inSubsection && written === 'unknown')) status = written;
    const after = text.match(DEPENDS)?.[1]?.match(PHASE_NUMBERS);
    needs.push(...(after ?? []));
    if (!item?.box) continue;
    const words = text.slice(item.from);
    // An item that is struck out has been dealt with.
    boxes.push({ line: n, text: plain(words), ticked: item.box.status === 'complete' || /^~~.*~~/.test(words) });
  }
  return { boxes, needs, status };
}
