import { readYamlValue } from '../../../lib/text/yaml';
import type { Document } from './document';
import { taskHeading } from './headings';
import { asOne, inParts, type Span, type TaskSpan, titleOf } from './task-span';

const MOST_TODOS = 6;
const TODO_STATUS = /^([ \t-]+status: *["']?)(pending|in[_-]progress|completed)\b/;

/** A line of a plan as it reads once its item is done: a box ticked, or a todo completed. */
export const ticked = (line: string): string =>
  TODO_STATUS.test(line) ? line.replace(TODO_STATUS, '$1completed') : line.replace(/\[[ ~-]\]/, '[x]');

export const isOpenItem = (line: string): boolean =>
  (TODO_STATUS.test(line) || /^[ \t>]*(?:[-*+•]|\d{1,4}[.)]|#{1,6})?[ \t]*\[[ ~-]\](?!\()/.test(line)) &&
  ticked(line) !== line;

/** The plan with no trace of progress but what `documentDigest` overlooks by itself. */
export const withoutProgress = (text: string): string =>
  text.replace(new RegExp(TODO_STATUS, 'gm'), '$1pending').replace(/^([ \t]*(?:[-*+] |#+ ))\[[x~-]\]/gm, '$1[ ]');

/** One field of front matter. These files are often not quite YAML, so each field is read alone, or else as written. */
export function field(lines: readonly string[], name: string): string {
  const at = lines.findIndex((line) => new RegExp(`^[ \\t-]*${name}:`).test(line));
  const column = lines[at]?.indexOf(name) ?? 0;
  const end = lines.findIndex((line, n) => n > at && line.trim() && line.search(/\S/) <= column);
  const written = at < 0 ? [] : lines.slice(at, end < 0 ? undefined : end).map((line) => line.slice(column));
  const value = (readYamlValue(written.join('\n')) as Record<string, unknown> | undefined)?.[name];
  return (typeof value === 'string' ? value : written.join(' ').slice(name.length + 1)).replace(/\s+/g, ' ').trim();
}

/** The `todos` in a plan's front matter, a few to a task. */
export function todoTasks({ lines, bodyLine }: Document): TaskSpan[] {
  const front = lines.slice(0, Math.max(0, bodyLine - 2));
  const first = front.findIndex((line) => /^todos:\s*$/.test(line)) + 1;
  const after = front.findIndex((line, n) => n >= first && /^[^\s#-]/.test(line));
  const list = first > 0 ? front.slice(first, after < 0 ? undefined : after) : [];
  const dash = list.find((line) => /^\s*- /.test(line))?.match(/^\s*- /)?.[0];
  const starts = list.flatMap((line, n) => (dash && line.startsWith(dash) ? n : []));
  const todos = starts.flatMap((start, n): Span[] => {
    const own = list.slice(start, starts[n + 1]);
    const title = field(own, 'content') || field(own, 'id') || (own[0] ?? '').slice(dash?.length);
    const [status, line] = [field(own, 'status'), first + start + 1];
    if (/^cancell?ed$/.test(status)) return [];
    return [{ title, line, endLine: line + own.length - 1, done: status === 'completed' }];
  });
  const groups = inParts(todos, MOST_TODOS).map((part) => {
    const [group, boxes] = [asOne(part), part.map(({ title, done }) => `- [${done ? 'x' : ' '}] ${title}`)];
    return { ...group, bodyLine: group.endLine + 1, text: ['These todos of the plan:', ...boxes].join('\n') };
  });
  return groups.map((group, n) => ({ ...group, id: String(n + 1), struck: false }));
}

const ENTITIES: Readonly<Record<string, string>> = { amp: '&', lt: '<', gt: '>', quot: '"', apos: "'" };

/** What stands between a pair of tags. GSD's tags hold Markdown and bare `&&`, which no XML parser takes. */
export function element(text: string, name: string): string {
  const open = new RegExp(`(?<!\`)<${name}(?: [^>\\n]*)?>`).exec(text);
  const end = open ? text.indexOf(`</${name}>`, open.index) : -1;
  const inside = open && end > 0 ? text.slice(open.index + open[0].length, end) : '';
  return inside.replace(/&(amp|lt|gt|quot|apos);/g, (_, name: string) => ENTITIES[name] ?? '').trim();
}

/** Commands that a task gives as its own automated check: alone in their tag, and so no sentence about them. */
function verifyCommands(text: string): string[] {
  const verify = element(text, 'verify');
  const automated = verify.split(/(?=<automated)/).flatMap((part) => element(part, 'automated') || []);
  return (automated.length > 0 ? automated : [verify]).flatMap(
    (each) => each.replace(/^```\w*\n|\n\s*```$|^`(?=[^`]*`$)|(?<=^`[^`]*)`$/g, '').trim() || [],
  );
}

/** GSD's `<task>` elements. The last also takes what the plan asks for at its end. */
export function gsdTasks({ lines, inFence }: Document): TaskSpan[] {
  const opens = lines.flatMap((line, n) => (/^\s{0,8}<task(?: [^>]*)?>\s*(?:<|$)/.test(line) ? n : []));
  const inPlan = lines.some((line, n) => /^\s*<(?:tasks|objective)>/.test(line) && !inFence(n + 1));
  return (inPlan ? opens : []).map((start, n) => {
    const text = lines.slice(start, opens[n + 1]).join('\n');
    const own = text.split('</task>')[0] ?? '';
    const name = ['name', 'decision', 'what-built', 'action'].map((tag) => element(own, tag)).find(Boolean) ?? '';
    return {
      id: String(n + 1),
      title: titleOf([(taskHeading(name)?.title || name).split('\n')[0] || `Task ${n + 1}`]),
      struck: false,
      done: /status="(?:done|completed?)"/.test(lines[start] ?? ''),
      forUser: /type=["']checkpoint/.test(lines[start] ?? ''),
      stated: { files: element(own, 'files').split(/[,\n]/), commands: verifyCommands(own) },
      line: start + 1,
      endLine: opens[n + 1] ?? lines.length,
    };
  });
}
