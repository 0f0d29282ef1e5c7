import { says, whereSays, words } from '../../../lib/languages/words';
import { inRanges } from '../../../lib/text/markdown';
import { sourceOf } from './document';
import { element, field } from './other-tools';
import type { Outline, Task } from './outline';
import { passagesOf, spansOf } from './prose';

const GOAL = new RegExp(`^[*_]{0,2}${words('goal')}[*_]{0,2} ?(?:[:：—–-][*_]{0,2}|$)`, 'i');

/** The lines that bind every task: the header, and sections of constraints wherever they stand. */
export function preambleLines({ form, document, tasks }: Outline): number[] {
  const { lines, headings, bodyLine, inFence } = document;
  // Todos only name the work, and the body says how to do it.
  const first = (form === 'todos' ? undefined : tasks[0]?.line) ?? lines.length + 1;
  const kept = new Uint8Array(lines.length + 2).fill(1, bodyLine, first);
  const inTask = inRanges(tasks);
  headings.forEach(({ text, line, endLine: end, level }, n) => {
    if (inTask(line) || (n === 0 && level === 1)) return;
    if (says('closing', text)) kept.fill(0, line, end + 1);
    else if (says('constraints', text)) kept.fill(1, line, end + 1);
    // The heading of the first group of tasks, with nothing under it.
    else if (line < first && end >= first && !lines.slice(line, first - 1).some((each) => each.trim())) kept[line] = 0;
  });
  let boilerplate = false;
  return lines.flatMap((text, n) => {
    boilerplate = !inFence(n + 1) && text.startsWith('>') && (boilerplate || says('forAgents', text.slice(0, 80)));
    return kept[n + 1] && !inTask(n + 1) && !boilerplate ? [n + 1] : [];
  });
}

export const preambleOf = (outline: Outline): string =>
  preambleLines(outline)
    .map((line) => outline.document.source[line - 1])
    .join('\n')
    .replace(/\n{3,}/g, '\n\n')
    .trim()
    .replace(/\n\n---$/, '');

export function goalOf({ form, document, tasks }: Outline): string {
  const overview = form === 'todos' && field(document.frontMatter?.split('\n') ?? [], 'overview');
  const objective = form === 'gsd' && element(document.lines.join('\n'), 'objective').split('\n\n')[0];
  if (overview || objective) return overview || objective || '';
  const header = passagesOf(document, document.bodyLine, (tasks[0]?.line ?? document.lines.length + 1) - 1);
  const index = header.findIndex(({ text }) => GOAL.test(text));
  const stated = index < 0 ? undefined : header[index]?.text.replace(GOAL, '').trim() || header[index + 1]?.text;
  return stated ?? document.headings[0]?.text ?? tasks[0]?.title ?? '';
}

const TASK_NAMED = new RegExp(
  `(?:${words('task')}|tasks) ?(\\w[\\w.]{0,8}(?:(?:, ?| and | ?[/、&] ?)\\d\\w{0,3}){0,9})`,
  'gi',
);
const BETWEEN_IDS = /, ?| and | ?[/、&] ?/;
const SPAN_HEAD = /^(?:[a-z]+ ){0,3}(?:\w+(?:\.|::))*([A-Za-z_]\w{2,})(?=$|[(<:]| [={(])/;
const MOST_NEEDED = 12;

export const tasksNamedIn = (text: string): string[] =>
  [...text.matchAll(TASK_NAMED)].flatMap(([, ids = '']) => ids.replace(/\.$/, '').toLowerCase().split(BETWEEN_IDS));

/** The lines of a task's Interfaces block, split into what it offers and what it uses. */
function interfacesOf(task: Task, { document }: Outline): { offers: string; uses: string } {
  const blocks = new Map(task.blocks.map((block) => [block.lead, block]));
  const parts = { offers: '', uses: '' };
  let side: keyof typeof parts = 'offers';
  for (const passage of task.passages.filter(({ role }) => role === 'interfaces')) {
    const text = passage.text.replace(/^\*\*[^*]{1,20}[:：]\*\* (?=\S+[:：])|^[*_]+/, '');
    if (whereSays('consumes', text) === 0) side = 'uses';
    if (whereSays('produces', text) === 0) side = 'offers';
    const endLine = blocks.get(passage)?.endLine ?? passage.endLine;
    if (endLine > passage.line || !/^[^:：]*[:：]?[*_]*$/.test(text) || text.includes('`'))
      parts[side] += `${sourceOf(document, passage.line, endLine)}\n`;
  }
  return parts;
}

/** The names that an interface declares: the head of each code span, and what follows a defining keyword. */
function declared(text: string): string[] {
  const heads = spansOf(text).flatMap((span) => span.match(SPAN_HEAD)?.[1] ?? []);
  const defined = text.match(/(?<=\b(?:function|def|fn|func|class|interface|type|struct|enum|const) )\w{3,}/g) ?? [];
  return [...heads, ...defined].filter((name) => /[A-Z_]/.test(name) || text.includes(`${name}(`));
}

/** For each task, what other tasks offer that it names or uses. */
export function needsOf(outline: Outline): Map<Task, string> {
  const live = outline.tasks.filter(({ struck }) => !struck);
  const interfaces = new Map(live.map((task) => [task, interfacesOf(task, outline)]));
  const byId = new Map(live.map((task) => [task.id.toLowerCase(), task]));
  const byName = new Map<string, Task>();
  const needs = new Map<Task, string>();
  for (const [task, { offers, uses }] of interfaces) {
    const text = byName.size > 0 ? sourceOf(outline.document, task.line, task.endLine) : '';
    const used = new Set([
      ...tasksNamedIn(uses.normalize('NFC')).map((id) => byId.get(id)),
      ...(text.match(/\w{3,}/g) ?? []).map((name) => byName.get(name)),
    ]);
    const shown = [...used].flatMap((other) => {
      const offered = other && other !== task && interfaces.get(other)?.offers;
      return offered ? [`Task ${other.id}: ${other.title}\n${offered}`] : [];
    });
    needs.set(task, shown.slice(0, MOST_NEEDED).join('\n').trimEnd());
    for (const name of declared(offers)) if (!byName.has(name)) byName.set(name, task);
  }
  return needs;
}
