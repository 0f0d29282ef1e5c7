import { says } from '../../../lib/languages/words';
import { checksOf } from './checks';
import { sourceOf } from './document';
import { needsOf } from './needs';
import { isOpenItem } from './other-tools';
import { type Outline, readOutline, type Task } from './outline';
import type { Plan } from './plan';
import { goalOf, preambleOf } from './preamble';
import { asksForCode, type Step, showsContent } from './steps';

/** A block with a gap in it still leaves something to work out. */
const GAP = /^\s*(?:(?:\/\/|#|\/\*) ?)?(?:\.\.\.(?![\w([{])|…)|\bTODO\b/;

/** The step describes work and shows no code. Any that is not plainly a run or a commit counts, so that a doubtful task goes to the stronger model. */
function isInWords(step: Step): boolean {
  const { opening } = step;
  if (!step.isStep || !opening || step.blocks.some(showsContent)) return false;
  return asksForCode(step) || !(says('onlyRuns', opening) || says('notCoding', opening));
}

function isSpelledOut({ steps, blocks }: Task): boolean {
  const shown = blocks.filter(showsContent);
  const hasGap = shown.some(({ code }) => code.split('\n').some((row) => GAP.test(row)));
  return shown.length > 0 && !hasGap && !steps.some(isInWords);
}

export function planOf(outline: Outline): Plan {
  const { document } = outline;
  const needs = needsOf(outline);
  const tasks = outline.tasks.map((task) => {
    const { id, title, line, endLine, struck } = task;
    const files = new Map(task.files.map(({ verb, path }) => [`${verb} ${path}`, { verb, path }]));
    const own = document.lines.slice(line - 1, endLine).map((text, n) => (document.inFence(line + n) ? '' : text));
    const boxes = own.flatMap((text, n) => (isOpenItem(text) ? line + n : []));
    const hasTicks = own.some((text) => /^[ \t>]*(?:[-*+]|\d+[.)]|#+) +\[x\]/i.test(text));
    return {
      id,
      title,
      line,
      endLine,
      struck,
      done: task.done ?? (hasTicks && boxes.length === 0),
      forUser: task.forUser ?? false,
      text: task.text ?? sourceOf(document, line, endLine),
      files: [...files.values()],
      ...checksOf(task),
      boxes,
      spelledOut: outline.form === 'tasks' && isSpelledOut(task),
      needs: needs.get(task) ?? '',
    };
  });
  return { form: outline.form, goal: goalOf(outline), preamble: preambleOf(outline), tasks };
}

/** By default a plan with no tasks of another form is taken for one from an editor's plan mode. */
export const readPlan = (text: string, otherwise: 'outline' | 'checklist' = 'outline'): Plan =>
  planOf(readOutline(text, otherwise));
