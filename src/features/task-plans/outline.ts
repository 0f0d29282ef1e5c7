import { STATUS_OR_WRAPPED } from '../../lib/languages/task-plan-labels';
import { readMarkdown, sectionEnd } from '../../lib/text/markdown';

/** Patterns see no more of a line than this, so a very long one costs no more than a short one. */
const LINE_CHARS = 600;

export interface Section {
  readonly level: number;
  readonly title: string;
  readonly line: number;
  /** Its last line, with its subsections. */
  readonly end: number;
  /** Its last line before any other heading. */
  readonly ownEnd: number;
}

export interface Outline {
  /** The start of a line, or nothing for one in a fence, a comment or the front matter. */
  readonly at: (line: number) => string;
  readonly whole: (line: number) => string;
  readonly length: number;
  readonly sections: readonly Section[];
}

export const linesOf = (from: number, to: number): number[] =>
  Array.from({ length: Math.max(0, to - from + 1) }, (_, n) => from + n);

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
  const sections = meant.map(({ level, text, line }, n) => ({
    level,
    line,
    title: text.slice(0, LINE_CHARS),
    end: sectionEnd({ headings: meant, lines }, n),
    ownEnd: (meant[n + 1]?.line ?? lines.length + 1) - 1,
  }));
  return { at: (line) => whole(line).slice(0, LINE_CHARS), whole, length: lines.length, sections };
}
