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
import { intendedFences, isMisread } from './fences';
import { taskHeading } from './headings';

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
