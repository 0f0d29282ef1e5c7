import { type Fence, type Heading, type Markdown, readMarkdown, splitLines } from '../../../lib/text/markdown';
import { intendedFences, isMisread } from './fences';
import { taskHeading } from './headings';

/** Markdown as its author meant it: broken fences mended, and comments left out. */
export interface Document extends Omit<Markdown, 'fences'> {
  /** The lines in the author's own characters. */
  readonly source: readonly string[];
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

function mended(markdown: Markdown): Omit<Document, 'source'> {
  const fences = intendedFences(markdown.lines, markdown.bodyLine);
  const fenced = new Uint8Array(markdown.lines.length + 2);
  for (const { line, endLine } of fences) fenced.fill(1, line, endLine + 1);
  const { headings } = readMarkdown(markdown.lines.map((line, n) => (fenced[n + 1] ? '' : line)).join('\n'));
  return { ...markdown, fences, headings, inFence: (line) => fenced[line] === 1 };
}

export function readDocument(text: string): Document {
  const strict = readMarkdown(text);
  const markdown = isMisread(strict) ? mended(strict) : strict;
  const lines = withoutComments(markdown.lines, markdown.inFence);
  const headings = markdown.headings.filter((heading) => isMeant(heading, lines));
  return { ...markdown, lines, headings, source: splitLines(text) };
}

/** The author's own text from one line to another, both included. */
export const sourceOf = ({ source }: Document, line: number, endLine: number): string =>
  source.slice(line - 1, endLine).join('\n');

/** The last line of the section that a heading opens. */
export function sectionEnd({ headings, lines }: Document, index: number): number {
  const level = headings[index]?.level ?? 0;
  let next = index + 1;
  while ((headings[next]?.level ?? 0) > level) next++;
  return (headings[next]?.line ?? lines.length + 1) - 1;
}
