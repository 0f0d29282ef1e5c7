import { says } from '../../../lib/languages/words';
import { type Fence, type Heading, inRanges } from '../../../lib/text/markdown';
import { checklistTasks, itemsOf } from './checklist';
import type { Command } from './commands';
import { type Document, readDocument } from './document';
import { asPath, filesOf, type PlanFile } from './files';
import { taskHeading } from './headings';
import { looseTasks } from './loose-tasks';
import { gsdTasks, todoTasks } from './other-tools';
import { type Passage, passagesOf } from './prose';
import { type Block, type Step, stepsOf } from './steps';
import type { TaskSpan } from './task-span';

/** `tasks` has task headings, and `outline` comes from an editor's plan mode. The rest are other tools' lists. */
export type PlanForm = 'tasks' | 'outline' | 'checklist' | 'todos' | 'gsd';

export interface Task extends TaskSpan {
  readonly passages: readonly Passage[];
  readonly steps: readonly Step[];
  readonly blocks: readonly Block[];
  readonly files: readonly PlanFile[];
  readonly commands: readonly Command[];
}

/** A plan parsed once, for the reader and for every rule. */
export interface Outline {
  readonly form: PlanForm;
  readonly document: Document;
  readonly tasks: readonly Task[];
}

function headedTasks({ headings, lines, inFence }: Document): TaskSpan[] {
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
      !lines.slice(line, endLine).some((text, at) => inFence(line + at + 1) || /^\s*[-*] \[/.test(text));
    return isGroup ? [] : [{ id: task.id, title: task.title, struck: task.struck, line, endLine, bodyLine: line + 1 }];
  });
}

/** The form that a plan's own content shows. */
function formOf(document: Document): { form: PlanForm; spans: TaskSpan[] } {
  const [gsd, todos, headed] = [gsdTasks(document), todoTasks(document), headedTasks(document)];
  if (gsd.length > 0) return { form: 'gsd', spans: gsd };
  if (todos.length > 0) return { form: 'todos', spans: todos };
  const items = itemsOf(document).filter(({ id }) => id);
  const inTask = inRanges(headed);
  const outside = items.filter(({ line }) => !inTask(line));
  // Before it had front matter, a plan's todos were boxes under a last heading.
  const list = headed.length > 0 ? undefined : document.headings.findLast(({ text }) => /^to-dos$/i.test(text));
  const isList = list !== undefined || (outside.length > 1 && outside.length * 2 > items.length + headed.length);
  const listed = isList ? checklistTasks(document, list?.line) : [];
  return listed.length > 0 ? { form: 'checklist', spans: listed } : { form: 'tasks', spans: headed };
}

/** `otherwise` is the form that the file's name or place suggests, for when its content shows no tasks. */
export function readOutline(text: string, otherwise?: 'outline' | 'checklist'): Outline {
  const document = readDocument(text);
  const shown = formOf(document);
  const form = shown.spans.length === 0 && otherwise ? otherwise : shown.form;
  const spans =
    form === shown.form ? shown.spans : form === 'outline' ? looseTasks(document) : checklistTasks(document);
  let next = 0;
  const tasks = spans.map((span): Task => {
    const fences: Fence[] = [];
    for (let fence = document.fences[next]; fence && fence.line <= span.endLine; fence = document.fences[++next])
      if (fence.line >= span.line) fences.push(fence);
    const passages = passagesOf(document, span.bodyLine ?? span.line, span.endLine);
    const steps = stepsOf(passages, fences, span.line, span.endLine);
    const { line, stated } = span;
    const files = stated?.files.flatMap((entry): PlanFile[] => {
      const path = asPath(entry.replace(/^[\s`*-]+|[\s`]+(?:\(.*)?$/g, ''));
      return path ? [{ verb: 'modify', path, line, mayBeNew: true }] : [];
    });
    // What a list's item says to run is part of its work, and the project's checks judge the result.
    const commands =
      stated?.commands.map((text) => ({ line: span.endLine, text, labelled: true, expected: '', remark: '' })) ??
      (form === 'checklist' ? [] : steps.flatMap((step) => step.commands));
    const blocks = steps.flatMap((step) => step.blocks);
    return { ...span, passages, steps, blocks, files: files ?? filesOf(passages), commands };
  });
  return { form, document, tasks };
}
