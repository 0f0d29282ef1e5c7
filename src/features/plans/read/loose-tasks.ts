import { says, without, wordCount, words } from '../../../lib/languages/words';
import { clip } from '../../../lib/text/excerpt';
import { sectionEnd } from '../../../lib/text/markdown';
import { numberedTasks } from './checklist';
import type { Document } from './document';
import { asPath } from './files';
import { stepLabel } from './headings';
import type { TaskSpan } from './plan';
import { type Passage, passagesOf } from './prose';

type Span = Omit<TaskSpan, 'id' | 'struck'>;

const MOST_FILES = 10;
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

/** A list of the files that one change touches, such as its source, its test and the README. */
function listsFiles(spans: readonly Span[], { lines }: Document): boolean {
  const namesFile = ({ line }: Span): boolean =>
    (lines[line - 1] ?? '')
      .split(/[\s`*,:()[\]]+/)
      .some((word) => /\w\w\.[a-z]|README/.test(asPath(word.replace(/\.$/, '')) ?? ''));
  return spans.length <= MOST_FILES && spans.filter(namesFile).length * 2 > spans.length;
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
  // Under "Files to change", numbered sections are the work itself.
  for (const { text, level, line, endLine } of sections) {
    const parent = numberOf(text) && aside[line] && sections.findLast((each) => each.line < line && each.level < level);
    if (parent && says('files', parent.text)) aside.fill(0, line, endLine + 1);
  }
  const work = sections.filter(({ line }) => !aside[line]);
  const numbered = work.filter(({ text }) => numberOf(text));
  const top = numbered.reduce((least, { level }) => Math.min(least, level), 6);
  const prose = passagesOf(document);
  const items = prose.filter(({ line, indent }) => !aside[line] && indent < 2);
  const leaves = work.filter(({ isLeaf, level }) => isLeaf && level > 1);
  const ordered = items.filter(({ bullet, labelled }) => bullet === 'number' || labelled);
  const isOrdered = new Uint8Array(lines.length + 2);
  for (const { line } of ordered) isOrdered[line] = 1;
  // Several sections with a list in only some of them: the sections are the work.
  const listIsAll =
    leaves.length < 2 || leaves.every(({ line, endLine }) => isOrdered.subarray(line, endLine + 1).includes(1));
  const boxes = items.filter(({ bullet }) => bullet === 'box');
  const dashes = items.filter(({ bullet, role }) => bullet === 'dash' && role === 'text');
  const candidates: Span[][] = [
    numbered.filter(({ level }) => level === top),
    listIsAll ? fromItems(document, ordered) : [],
    fromItems(document, boxes),
    leaves.length > 1 ? leaves : [],
    fromItems(document, dashes),
  ];
  const title = headings[0]?.text ?? clip(prose[0]?.text ?? '', 120);
  const whole = prose.some(({ role }) => role !== 'heading')
    ? [{ title, line: bodyLine, endLine: lines.length, bodyLine }]
    : [];
  const found = candidates.find((spans) => spans.length > 0);
  const [first, last] = [found?.[0], found?.at(-1)];
  const asOne = first && last && first !== last && listsFiles(found ?? [], document);
  const spans = asOne ? [{ title, line: first.line, endLine: last.endLine, bodyLine: first.line }] : (found ?? whole);
  return numberedTasks(spans.map(({ title, line, endLine, bodyLine }) => ({ title, line, endLine, bodyLine })));
}
