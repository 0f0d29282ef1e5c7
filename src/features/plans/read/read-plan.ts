import { says } from '../../../lib/languages/words';
import { checksOf, type TaskChecks } from './checks';
import { goalOf, needsOf, preambleOf } from './context';
import { sourceOf } from './document';
import type { PlanFile } from './files';
import { isOpenItem } from './other-tools';
import type { Outline, PlanForm, Task } from './outline';
import { asksForCode, type Step, showsContent } from './steps';
import type { TaskSpan } from './task-span';

export interface PlanTask extends TaskSpan, TaskChecks {
  /** The task as written, heading first, with LF line ends. */
  readonly text: string;
  readonly files: readonly Pick<PlanFile, 'verb' | 'path'>[];
  /** The lines of its open boxes or todos. */
  readonly boxes: readonly number[];
  /** Every code step shows its code, so the work is transcription. */
  readonly spelledOut: boolean;
  /** The interfaces of other tasks that it uses. */
  readonly needs: string;
}

export interface Plan {
  readonly form: PlanForm;
  readonly goal: string;
  /** What holds for every task: the header and the plan-wide constraints. */
  readonly preamble: string;
  readonly tasks: readonly PlanTask[];
}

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
    const { passages, steps, blocks, commands, ...span } = task;
    const { line, endLine } = span;
    const files = new Map(task.files.map(({ verb, path }) => [`${verb} ${path}`, { verb, path }]));
    const own = document.lines.slice(line - 1, endLine).map((text, n) => (document.inFence(line + n) ? '' : text));
    const boxes = own.flatMap((text, n) => (isOpenItem(text) ? line + n : []));
    const hasTicks = own.some((text) => /^[ \t>]*(?:[-*+]|\d+[.)]|#+) +\[x\]/i.test(text));
    return {
      ...span,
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
