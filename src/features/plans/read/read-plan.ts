import { checksOf } from './checks';
import { sourceOf } from './document';
import { needsOf } from './needs';
import { type Outline, readOutline, type Task } from './outline';
import type { Plan } from './plan';
import { goalOf, preambleOf } from './preamble';
import { asksForCode, showsContent } from './steps';

/** A block with a gap in it still leaves something to work out. */
const GAP = /^\s*(?:(?:\/\/|#|\/\*) ?)?(?:\.\.\.(?![\w([{])|…)|\bTODO\b/;

function isSpelledOut({ steps }: Task): boolean {
  const blocks = steps.flatMap((step) => step.blocks.filter(showsContent));
  return (
    blocks.length > 0 &&
    steps.every((step) => !asksForCode(step) || step.blocks.length > 0) &&
    !blocks.some(({ code }) => code.split('\n').some((row) => GAP.test(row)))
  );
}

export function planOf(outline: Outline): Plan {
  const { document } = outline;
  const needs = needsOf(outline);
  const tasks = outline.tasks.map((task) => {
    const { id, title, line, endLine, struck } = task;
    const files = new Map(task.files.map(({ verb, path }) => [`${verb} ${path}`, { verb, path }]));
    const boxes = task.passages.filter(
      (each) => each.bullet === 'box' && /^[^[]*\[ \]/.test(document.lines[each.line - 1] ?? ''),
    );
    return {
      id,
      title,
      line,
      endLine,
      struck,
      text: sourceOf(document, line, endLine),
      files: [...files.values()],
      ...checksOf(task),
      boxes: boxes.map((each) => each.line),
      spelledOut: isSpelledOut(task),
      needs: needs.get(task) ?? '',
    };
  });
  return { goal: goalOf(outline), preamble: preambleOf(outline), tasks };
}

/** Without task headings, a plan that is being run can only have come from an editor's plan mode. */
export const readPlan = (text: string): Plan => planOf(readOutline(text, true));
