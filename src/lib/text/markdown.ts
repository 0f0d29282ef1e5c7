import MarkdownIt from 'markdown-it';
import { UsageError } from '../problem';

export interface Heading {
  readonly level: number;
  readonly text: string;
  readonly line: number;
}

export interface Fence {
  readonly line: number;
  readonly endLine: number;
  readonly info: string;
  readonly code: string;
  readonly closed: boolean;
}

/** Line numbers start at 1 and count any front matter. */
export interface Markdown {
  readonly lines: readonly string[];
  readonly frontMatter: string | undefined;
  /** The first line after the front matter. */
  readonly bodyLine: number;
  readonly headings: readonly Heading[];
  readonly fences: readonly Fence[];
  readonly inFence: (line: number) => boolean;
}

/** The numbers of the lines from one to another, both included. */
export const linesOf = (from: number, to: number): number[] =>
  Array.from({ length: Math.max(0, to - from + 1) }, (_, n) => from + n);

/** A test of whether a line lies in one of the ranges, which takes the same time however many there are. */
export function inRanges(ranges: readonly { line: number; endLine: number }[]): (line: number) => boolean {
  const marked = new Uint8Array(ranges.reduce((last, { endLine }) => Math.max(last, endLine), 0) + 1);
  for (const { line, endLine } of ranges) marked.fill(1, line, endLine + 1);
  return (line) => marked[line] === 1;
}

export interface Section extends Heading {
  /** Its last line, with its subsections. */
  readonly endLine: number;
  /** Its last line before any other heading. */
  readonly ownEnd: number;
}

/** The section that each heading opens, in a document of `length` lines. */
export function sectionsOf(headings: readonly Heading[], length: number): Section[] {
  const before = (index: number): number => (headings[index]?.line ?? length + 1) - 1;
  return headings.map((heading, n) => {
    let next = n + 1;
    while ((headings[next]?.level ?? 0) > heading.level) next++;
    return { ...heading, endLine: before(next), ownEnd: before(n + 1) };
  });
}

/** Memory grows with the lines, by about 3 KB for each. */
const MOST_LINES = 150_000;

let parser: InstanceType<typeof MarkdownIt> | undefined;

/** The lines in the author's own characters. */
export const splitLines = (text: string): string[] =>
  text
    .replace(/^\ufeff/, '')
    .replace(/\r\n?/g, '\n')
    .split('\n');

/** The lines, with fences and what they hold made empty. For a quick look at text, with no parser to load. */
export function outsideFences(lines: readonly string[]): string[] {
  let open: string | undefined;
  return lines.map((line) => {
    const [, mark, rest = ''] = line.match(/^\s{0,9}(`{3,}(?!.*`)|~{3,})(.*)/) ?? [];
    if (open === undefined) open = mark;
    else if (mark?.startsWith(open) && !rest.trim()) open = undefined;
    return mark === undefined && open === undefined ? line : '';
  });
}

/** The index of the line that closes the front matter, or -1. Two rules with a section between them are none. */
function frontMatterEnd(lines: readonly string[]): number {
  if (lines[0]?.trim() !== '---') return -1;
  const close = lines.findIndex((line, n) => n > 0 && line.trim() === '---');
  const inside = lines.slice(1, close).filter((line) => line.trim());
  return /^(?:#|\*\*)/.test(inside[0] ?? '') && !inside.some((line) => /^[a-z][\w-]*:/.test(line)) ? -1 : close;
}

export function readMarkdown(text: string): Markdown {
  const lines = splitLines(text.normalize('NFC').replace(/[\u00a0\u2007\u202f]/g, ' '));
  if (lines.length > MOST_LINES) throw new UsageError('The document is over the limit of 150,000 lines. Split it.');
  const close = frontMatterEnd(lines);
  parser ??= new MarkdownIt('commonmark', { html: false }).disable(['inline', 'text_join']);
  const tokens = parser.parse(lines.map((line, n) => (n <= close ? '' : line)).join('\n'), {});
  const headings: Heading[] = [];
  const fences: Fence[] = [];

  tokens.forEach(({ type, map, tag, info, content, markup }, n) => {
    if (!map) return;
    if (type === 'heading_open')
      headings.push({ level: Number(tag[1]), text: tokens[n + 1]?.content ?? '', line: map[0] + 1 });
    if (type !== 'fence') return;
    const closed = map[1] - map[0] > 1 && (lines[map[1] - 1] ?? '').replace(/^[\s>]+/, '').startsWith(markup);
    fences.push({ line: map[0] + 1, endLine: map[1], info: info.trim(), code: content, closed });
  });
  const frontMatter = close > 0 ? lines.slice(1, close).join('\n') : undefined;
  return { lines, frontMatter, bodyLine: close + 2, headings, fences, inFence: inRanges(fences) };
}

/** What stands below the front matter. */
export const bodyText = ({ lines, bodyLine }: Markdown): string =>
  lines
    .slice(bodyLine - 1)
    .join('\n')
    .trim();
