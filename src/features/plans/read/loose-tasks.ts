import { says, without, wordCount, words } from '../../../lib/languages/words';
import { clip } from '../../../lib/text/excerpt';
import { inRanges, linesOf } from '../../../lib/text/markdown';
import type { Document } from './document';
import { asPath } from './files';
import { stepLabel } from './headings';
import { type Passage, passagesOf } from './prose';
import { numberedTasks, type Span, spanning, type TaskSpan } from './task-span';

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
    return { title: clip(title.replace(/[:：]$/, '').trim(), 120), line, endLine };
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

/** Tells the lines that only explain. Under "Files to change", numbered sections are the work itself. */
function asides({ headings }: Document): (line: number) => boolean {
  const explained = inRanges(headings.filter(({ text, level }, n) => (level > 1 || n > 0) && explains(text)));
  const listed = headings.filter(({ text, level, line }) => {
    const parent = numberOf(text) && explained(line) && headings.findLast((up) => up.line < line && up.level < level);
    return parent && says('files', parent.text);
  });
  const isListed = inRanges(listed);
  return (line) => explained(line) && !isListed(line);
}

/** The tasks of a plan that has no task headings: its numbered sections, else its list, else its sections. */
export function looseTasks(document: Document): TaskSpan[] {
  const { headings, lines, bodyLine } = document;
  const isAside = asides(document);
  const work = headings
    .filter(({ line }) => !isAside(line))
    .map((each) => ({ ...each, title: each.text.slice(numberOf(each.text)?.length ?? 0).trim() || each.text }));
  const fromSections = (some: typeof work): Span[] =>
    some.map(({ title, line, endLine }) => ({ title, line, endLine, bodyLine: line + 1 }));
  const numbered = work.filter(({ text }) => numberOf(text));
  const top = numbered.reduce((least, { level }) => Math.min(least, level), 6);
  const leaves = work.filter(({ endLine, ownEnd, level }) => endLine === ownEnd && level > 1);
  const prose = passagesOf(document);
  const items = prose.filter(({ line, indent }) => !isAside(line) && indent < 2);
  const ordered = items.filter(({ bullet, labelled }) => bullet === 'number' || labelled);
  const boxes = items.filter(({ bullet }) => bullet === 'box');
  const dashes = items.filter(({ bullet, role }) => bullet === 'dash' && role === 'text');
  const starts = new Set(ordered.map(({ line }) => line));
  // Several sections with a list in only some of them: the sections are the work.
  const listIsAll =
    leaves.length < 2 || leaves.every(({ line, endLine }) => linesOf(line, endLine).some((each) => starts.has(each)));
  const found = [
    fromSections(numbered.filter(({ level }) => level === top)),
    listIsAll ? fromItems(document, ordered) : [],
    fromItems(document, boxes),
    leaves.length > 1 ? fromSections(leaves) : [],
    fromItems(document, dashes),
  ].find((spans) => spans.length > 0);
  const title = headings[0]?.text ?? clip(prose[0]?.text ?? '', 120);
  if (found) return numberedTasks(found.length > 1 && listsFiles(found, document) ? [spanning(found, title)] : found);
  const hasText = prose.some(({ role }) => role !== 'heading');
  return numberedTasks(hasText ? [{ title, line: bodyLine, endLine: lines.length }] : []);
}
