import { STATUS_OR_WRAPPED } from '../../lib/languages/task-plan-labels';
import { readMarkdown, type Section, sectionsOf } from '../../lib/text/markdown';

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
