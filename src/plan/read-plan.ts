import { type Markdown, readMarkdown } from '../text/markdown';
import type { Plan, PlanTask } from './plan';

const TASK = /^(~~)?Task +([A-Z]?\d[\w.]*) *[:：—–-] *(.*)/i;
const FILE = /^\s*[-*] (Create|Modify|Delete|Test): `([^`:]+)/i;

function taskAt(markdown: Markdown, index: number): PlanTask[] {
  const { headings, lines, fences, inFence } = markdown;
  const heading = headings[index];
  const [, struck, id, title] = heading?.text.match(TASK) ?? [];
  if (!heading || !id) return [];
  const next = headings.slice(index + 1).find(({ level, text }) => level <= heading.level || TASK.test(text));
  const endLine = (next?.line ?? lines.length + 1) - 1;
  const own = lines.slice(heading.line - 1, endLine).map((text, n) => ({ text, line: heading.line + n }));
  const prose = own.filter(({ line }) => !inFence(line));
  const lastCode = fences.findLast(
    ({ line, info }) => line > heading.line && line <= endLine && !/^(ba)?sh$/.test(info),
  );
  const checks = prose.flatMap(({ text, line }): PlanTask['checks'] => {
    const command = line > (lastCode?.line ?? 0) ? text.match(/^\s*Run: `(.+)`/i)?.[1] : undefined;
    return command ? [{ command, expect: /^\s*Expected: FAIL/i.test(lines[line] ?? '') ? 'fail' : 'pass' }] : [];
  });
  const files = prose.flatMap(({ text }) => {
    const [, verb, path] = text.match(FILE) ?? [];
    return verb && path ? [{ verb: verb.toLowerCase() as PlanTask['files'][number]['verb'], path }] : [];
  });
  const boxes = prose.filter(({ text }) => /^\s*[-*] \[ \]/.test(text)).map(({ line }) => line);
  const text = own.map((each) => each.text).join('\n');
  const shape = { id, title: title ?? '', line: heading.line, endLine, text, struck: struck !== undefined };
  return [{ ...shape, files, checks, unjudged: [], boxes, spelledOut: lastCode !== undefined, needs: '' }];
}

export function readPlan(text: string): Plan {
  const markdown = readMarkdown(text);
  const tasks = markdown.headings.flatMap((_, index) => taskAt(markdown, index));
  const preamble = markdown.lines
    .slice(markdown.bodyLine - 1, (tasks[0]?.line ?? 1) - 1)
    .join('\n')
    .trim();
  return { goal: preamble.match(/\*\*Goal:\*\* *(.+)/i)?.[1] ?? markdown.headings[0]?.text ?? '', preamble, tasks };
}
