import { whereSays, words } from '../../../lib/languages/words';
import { sourceOf } from './document';
import type { Outline, Task } from './outline';
import { spansOf } from './prose';

const TASK_NAMED = new RegExp(
  `(?:${words('task')}|tasks) ?(\\w[\\w.]{0,8}(?:(?:, ?| and | ?[/、&] ?)\\d\\w{0,3}){0,9})`,
  'gi',
);
const MOST_NEEDED = 12;

export const tasksNamedIn = (text: string): string[] =>
  [...text.matchAll(TASK_NAMED)].flatMap(([, ids = '']) =>
    ids
      .replace(/\.$/, '')
      .toLowerCase()
      .split(/, ?| and | ?[/、&] ?/),
  );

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
const declared = (text: string): string[] =>
  [
    ...spansOf(text).flatMap(
      (span) => span.match(/^(?:[a-z]+ ){0,3}(?:\w+(?:\.|::))*([A-Za-z_]\w{2,})(?=$|[(<:]| [={(])/)?.[1] ?? [],
    ),
    ...[...text.matchAll(/\b(?:function|def|fn|func|class|interface|type|struct|enum|const) (\w{3,})/g)].map(
      ([, name = '']) => name,
    ),
  ].filter((name) => /[A-Z_]/.test(name) || text.includes(`${name}(`));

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
