import {
  type Fence,
  type Heading,
  inRanges,
  type Markdown,
  readMarkdown,
  type Section,
  sectionsOf,
  splitLines,
} from '../../../lib/text/markdown';
import { stepLabel, taskHeading } from './headings';

interface Mark {
  readonly line: number;
  readonly indent: number;
  readonly run: string;
  readonly info: string;
}

function markAt(text: string, line: number): Mark | undefined {
  const [whole, lead = '', run] = text.match(/^([ \t>]{0,40}(?:[-*+] |\d{1,3}[.)] )?)(`{3,}|~{3,})/) ?? [];
  if (!whole || !run) return undefined;
  const info = text.slice(whole.length).trim();
  return /^([a-z{][^`]*)?$/i.test(info) && !info.endsWith('\\') ? { line, indent: lead.length, run, info } : undefined;
}

const rivals = (outer: Mark, inner: Mark): boolean =>
  inner.run.startsWith(outer.run) && inner.indent < outer.indent + 4;

/** Whether CommonMark reads the fences otherwise than their author can have meant. */
function isMisread({ lines, fences, inFence, bodyLine }: Markdown): boolean {
  const holdsOpener = ({ line, endLine }: Fence): boolean => {
    const [outer, ...inner] = lines.slice(line - 1, endLine - 1).map(markAt);
    return inner.some((mark) => outer && mark && rivals(outer, mark));
  };
  return (
    fences.some((fence) => !fence.closed || holdsOpener(fence)) ||
    lines.some((text, n) => n + 1 >= bodyLine && !inFence(n + 1) && markAt(text, 0))
  );
}

/** Pairs fences as brackets: one that names a language opens, and a bare one closes. */
function pairs(marks: readonly Mark[]): { closers: Map<Mark, Mark>; allPaired: boolean } {
  const closers = new Map<Mark, Mark>();
  const open: Mark[] = [];
  for (const mark of marks) {
    const top = open.at(-1);
    if (top && !rivals(top, mark)) continue;
    if (top && !mark.info) closers.set(open.pop() ?? top, mark);
    else open.push(mark);
  }
  return { closers, allPaired: open.length === 0 };
}

const isTask = (text: string): boolean => /^#{2,6} /.test(text) && taskHeading(text.replace(/^#+ +/, '')) !== undefined;
const resumesPlan = (text: string): boolean => isTask(text) || (/^(- \[.\] )?\*\*/.test(text) && !!stepLabel(text));

/** The fences of a document that CommonMark misreads. One that is never closed ends where the plan evidently goes on. */
function intendedFences(lines: readonly string[], bodyLine: number): (Fence & { nested: boolean })[] {
  const marks = lines.flatMap((text, n) => (n + 1 >= bodyLine && markAt(text, n + 1)) || []);
  const { closers, allPaired } = pairs(marks);
  const fences: (Fence & { nested: boolean })[] = [];
  for (let n = 0; n < marks.length; n++) {
    const mark = marks[n];
    if (!mark || mark.line <= (fences.at(-1)?.endLine ?? 0)) continue;
    let next = n + 1;
    for (let inner = marks[next]; inner && !rivals(mark, inner); inner = marks[++next]);
    const rival = marks[next];
    let closer = rival?.info ? closers.get(mark) : rival;
    // Code that seems to hold a task, amid other signs of damage, has run on into that task and met a fence of its own.
    const quotesPlans = /^(markdown|md|mdx)\b/i.test(mark.info);
    const isDoubted = closer !== rival || mark.indent > 0 || !allPaired;
    if (closer && isDoubted && !quotesPlans && lines.slice(mark.line, closer.line).some(isTask)) closer = undefined;
    const body = lines.slice(mark.line, ((closer ?? rival)?.line ?? lines.length + 1) - 1);
    const cut = closer ? -1 : body.findIndex(resumesPlan);
    const own = cut < 0 ? body : body.slice(0, cut);
    const indent = new RegExp(`^[ \\t>]{0,${mark.indent}}`);
    fences.push({
      line: mark.line,
      endLine: closer?.line ?? mark.line + own.length,
      info: mark.info,
      code: own.map((text) => `${text.replace(indent, '')}\n`).join(''),
      closed: closer !== undefined,
      nested: closer !== undefined && closer !== rival,
    });
  }
  return fences;
}

/** Markdown as its author meant it: broken fences mended, and comments left out. */
export interface Document extends Markdown {
  /** The lines in the author's own characters. */
  readonly source: readonly string[];
  readonly headings: readonly Section[];
  /** `nested`: it holds a fence as long as its own, which CommonMark takes for its end. */
  readonly fences: readonly (Fence & { readonly nested?: boolean })[];
}

function withoutComments(lines: readonly string[], inFence: (line: number) => boolean): string[] {
  const lastClose = lines.findLastIndex((line) => line.includes('-->'));
  let open = false;
  return lines.map((line, n) => {
    if (inFence(n + 1)) return line;
    const opens = !open && n <= lastClose && /^\s*<!--/.test(line);
    if (!open && !opens) return line;
    open = !line.includes('-->');
    // A comment of one line is often a note on what is missing, which the rules should see.
    return opens && !open ? line : '';
  });
}

/** `---` straight under a paragraph is nearly always meant as a rule between tasks. */
function isMeant({ line, text }: Heading, lines: readonly string[]): boolean {
  const written = lines[line - 1] ?? '';
  if (/^ {0,3}#/.test(written)) return true;
  return written.trim() === text && (/^(=+|-{4,})\s*$/.test(lines[line] ?? '') || taskHeading(text) !== undefined);
}

function mended(markdown: Markdown): Markdown {
  const fences = intendedFences(markdown.lines, markdown.bodyLine);
  const inFence = inRanges(fences);
  const { headings } = readMarkdown(markdown.lines.map((line, n) => (inFence(n + 1) ? '' : line)).join('\n'));
  return { ...markdown, fences, headings, inFence };
}

export function readDocument(text: string): Document {
  const strict = readMarkdown(text);
  const markdown = isMisread(strict) ? mended(strict) : strict;
  const lines = withoutComments(markdown.lines, markdown.inFence);
  const headings = markdown.headings.filter((heading) => isMeant(heading, lines));
  return { ...markdown, lines, headings: sectionsOf(headings, lines.length), source: splitLines(text) };
}

/** The author's own text from one line to another, both included. */
export const sourceOf = ({ source }: Document, line: number, endLine: number): string =>
  source.slice(line - 1, endLine).join('\n');
