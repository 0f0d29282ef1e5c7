import { says, without, wordCount, words } from '../../../lib/languages/words';
import { clip } from '../../../lib/text/excerpt';
import { type Document, sectionEnd } from './document';
import { stepLabel } from './headings';
import type { TaskSpan } from './outline';
import { type Passage, passagesOf } from './prose';

type Span = Omit<TaskSpan, 'id' | 'struck'>;

const NUMBERED = new RegExp(`^(?:${words('phase')} ?\\w{1,3} ?[:：.—–-]|\\d{1,3}[.)、:] ?(?!\\d))`, 'i');
const numberOf = (text: string): string | undefined => stepLabel(text) ?? text.match(NUMBERED)?.[0];

/** A heading such as "Context" or "Files to modify", and not "Add a context provider". */
const explains = (text: string): boolean =>
  !numberOf(text) &&
  !says('codes', text) &&
  (says('closing', text) || (says('background', text) && wordCount(without(text, 'background', 'filler')) <= 2));

function fromItems(document: Document, items: readonly Passage[]): Span[] {
  const { lines, inFence } = document;
  return items.map(({ line, text }, n) => {
    const limit = (items[n + 1]?.line ?? lines.length + 1) - 1;
    let endLine = line;
    while (endLine < limit && (inFence(endLine + 1) || !/^#{1,6} /.test(lines[endLine] ?? ''))) endLine++;
    const title = text.match(/^\*\*([^*]+)\*\*/)?.[1] ?? text;
    return { title: clip(title.replace(/[:：]$/, '').trim(), 120), line, endLine, bodyLine: line };
  });
}

/** The tasks of a plan that has no task headings: its numbered sections, else its list, else its sections. */
export function looseTasks(document: Document): TaskSpan[] {
  const { headings, lines, bodyLine } = document;
  const sections = headings.map(({ text, level, line }, n) => ({
    text,
    level,
    line,
    endLine: sectionEnd(document, n),
    bodyLine: line + 1,
    title: text.slice(numberOf(text)?.length ?? 0).trim() || text,
    isLeaf: (headings[n + 1]?.level ?? 0) <= level,
  }));
  const aside = new Uint8Array(lines.length + 2);
  for (const { text, level, line, endLine } of sections)
    if ((level > 1 || line > (headings[0]?.line ?? 0)) && explains(text)) aside.fill(1, line, endLine + 1);
  const work = sections.filter(({ line }) => !aside[line]);
  const numbered = work.filter(({ text }) => numberOf(text));
  const top = numbered.reduce((least, { level }) => Math.min(least, level), 6);
  const prose = passagesOf(document, bodyLine, lines.length);
  const items = prose.filter(({ line, indent }) => !aside[line] && indent < 2);
  const leaves = work.filter(({ isLeaf, level }) => isLeaf && level > 1);
  const ordered = items.filter(({ bullet, labelled }) => bullet === 'number' || labelled);
  const isOrdered = new Uint8Array(lines.length + 2);
  for (const { line } of ordered) isOrdered[line] = 1;
  // Several sections with a list in only some of them: the sections are the work.
  const listIsAll =
    leaves.length < 2 || leaves.every(({ line, endLine }) => isOrdered.subarray(line, endLine + 1).includes(1));
  const candidates: Span[][] = [
    numbered.filter(({ level }) => level === top),
    listIsAll ? fromItems(document, ordered) : [],
    fromItems(
      document,
      items.filter(({ bullet }) => bullet === 'box'),
    ),
    leaves.length > 1 ? leaves : [],
    fromItems(
      document,
      items.filter(({ bullet, role }) => bullet === 'dash' && role === 'text'),
    ),
    prose.some(({ role }) => role !== 'heading')
      ? [
          {
            title: headings[0]?.text ?? clip(prose[0]?.text ?? '', 120),
            line: bodyLine,
            endLine: lines.length,
            bodyLine,
          },
        ]
      : [],
  ];
  return (candidates.find((spans) => spans.length > 0) ?? []).map(({ title, line, endLine, bodyLine }, n) => ({
    id: String(n + 1),
    struck: title.startsWith('~~'),
    title,
    line,
    endLine,
    bodyLine,
  }));
}
