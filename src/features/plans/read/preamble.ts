import { says, words } from '../../../lib/languages/words';
import { inRanges } from '../../../lib/text/markdown';
import { element, field } from './other-tools';
import type { Outline } from './outline';
import { passagesOf } from './prose';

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
