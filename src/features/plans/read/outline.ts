import { says } from '../../../lib/languages/words';
import type { Fence, Heading } from '../../../lib/text/markdown';
import { type Command, commandsOf } from './commands';
import { type Document, readDocument } from './document';
import { filesOf, type PlanFile } from './files';
import { taskHeading } from './headings';
import { looseTasks } from './loose-tasks';
import { type Passage, passagesOf } from './prose';
import { type Step, stepsOf } from './steps';

export interface TaskSpan {
  readonly id: string;
  readonly title: string;
  readonly struck: boolean;
  readonly line: number;
  readonly endLine: number;
  /** Where its body begins: after a heading, or at `line` for a list item. */
  readonly bodyLine: number;
}

export interface Task extends TaskSpan {
  readonly passages: readonly Passage[];
  readonly steps: readonly Step[];
  readonly files: readonly PlanFile[];
  readonly commands: readonly Command[];
}

/** A plan parsed once, for the reader and for every rule. */
export interface Outline {
  readonly document: Document;
  readonly tasks: readonly Task[];
}

function headedTasks({ headings, lines }: Document): TaskSpan[] {
  const read = headings.map(({ text }) => taskHeading(text));
  const sure = new Set(read.flatMap((each) => (each && !each.doubtful ? each.id.toLowerCase() : [])));
  const found = read.map((each) => (each?.doubtful && sure.has(each.id.toLowerCase()) ? undefined : each));
  const firstLevel = headings[found.findIndex(Boolean)]?.level ?? 0;
  return headings.flatMap(({ level, line }, n) => {
    const task = found[n];
    if (!task) return [];
    let next = n + 1;
    // A last task set one level too high must not swallow the plan's closing sections.
    const closes = (heading?: Heading): boolean =>
      !heading || heading.level <= level || (heading.level <= firstLevel && says('closing', heading.text));
    while (!closes(headings[next]) && !found[next]) next++;
    const endLine = (headings[next]?.line ?? lines.length + 1) - 1;
    // "Task 1" with nothing but "Task 1.1" and "Task 1.2" under it is a group.
    const isGroup =
      (headings[next]?.level ?? 0) > level &&
      found[next]?.id.startsWith(`${task.id}.`) &&
      !lines.slice(line, endLine).some((text) => /^\s*(```|~~~|[-*] \[)/.test(text));
    return isGroup ? [] : [{ id: task.id, title: task.title, struck: task.struck, line, endLine, bodyLine: line + 1 }];
  });
}

/** `loose` is for a plan from an editor's own plan mode, which need not have task headings. */
export function readOutline(text: string, loose = false): Outline {
  const document = readDocument(text);
  const headed = headedTasks(document);
  const spans = headed.length === 0 && loose ? looseTasks(document) : headed;
  let next = 0;
  const tasks = spans.map((span): Task => {
    const fences: Fence[] = [];
    for (let fence = document.fences[next]; fence && fence.line <= span.endLine; fence = document.fences[++next])
      if (fence.line >= span.line) fences.push(fence);
    const passages = passagesOf(document, span.bodyLine, span.endLine);
    const steps = stepsOf(passages, fences, span.line, span.endLine);
    return { ...span, passages, steps, files: filesOf(passages), commands: steps.flatMap(commandsOf) };
  });
  return { document, tasks };
}
