import { says } from '../../../../lib/languages/words';
import { oneLine } from '../../../../lib/text/excerpt';
import { namesCheck } from '../../read/checks';
import type { Task } from '../../read/outline';
import { showsContent } from '../../read/steps';
import { exampleTask, PRICE_CODE, type Rule } from '../rule';

const task = exampleTask(PRICE_CODE);
const MOST_TASKS = 30;
const MOST_LINES = 3000;

function lacksFiles({ files, passages, steps, commands }: Task): boolean {
  const writes = steps.some((step) => step.blocks.some(showsContent) || says('codes', step.opening));
  const saysNone = passages.some(({ role, text }) => role === 'files' && /[:：][* ]*[^\s*]/.test(text));
  return files.length === 0 && (writes || commands.length === 0) && !saysNone;
}

export const noFiles: Rule = {
  id: 'plan/no-files',
  summary: 'A task does not say which files it touches.',
  details: 'A warning. A task that only runs commands, or whose Files block says "none", is let through.',
  fix: 'Add a **Files:** list of `Create:`, `Modify:` and `Test:` paths.',
  example: { wrong: exampleTask(PRICE_CODE, { files: '' }), right: task },
  check: ({ tasks }) =>
    tasks.filter(lacksFiles).map(({ id, line }) => ({ line, message: `Task ${id} names no files.` })),
};

export const noCheck: Rule = {
  id: 'plan/no-check',
  summary: 'A task names no command that shows it works.',
  details: "A warning. The project's checks stand in for the task's own.",
  fix: 'End it with a `Run:` line and what is `Expected:`.',
  example: { wrong: exampleTask(PRICE_CODE, { check: '' }), right: task },
  check: ({ tasks }) =>
    tasks.flatMap((each) => (namesCheck(each) ? [] : { line: each.line, message: `Task ${each.id} has no check.` })),
};

export const missingFile: Rule = {
  id: 'plan/missing-file',
  summary: 'A file to modify neither exists nor is made by an earlier task.',
  details: 'A warning. Globs, folders and bare file names that follow a full path are not looked up.',
  fix: 'Correct the path, or list it under `Create:`.',
  example: {
    wrong: exampleTask(PRICE_CODE, { files: '- Modify: `src/prices.js`' }),
    right: exampleTask(PRICE_CODE, { files: '- Modify: `src/price.js`' }),
    files: { 'src/price.js': '' },
  },
  check({ tasks, project }) {
    const seen = new Set<string>();
    return tasks.flatMap(({ files }) => {
      for (const { verb, path, mayBeNew } of files)
        if (verb === 'create' || verb === 'test' || mayBeNew) seen.add(path);
      return files.flatMap(({ verb, path, line }, n) => {
        const isShorthand = /[*{<]|\.\.\.|\/$/.test(path) || (!path.includes('/') && files[n - 1]?.line === line);
        if (verb !== 'modify' || isShorthand || seen.has(path) || project.has(path)) return [];
        seen.add(path);
        return [{ line, message: `${oneLine(path)} does not exist, and no earlier task creates it.` }];
      });
    });
  },
};

export const repeatedId: Rule = {
  id: 'plan/repeated-id',
  summary: 'Two tasks have the same id.',
  details: 'A warning. Both tasks are run, but a mention of that id could mean either.',
  fix: 'Renumber one of them.',
  example: { wrong: `${task}\n${task}`, right: `${task}\n${exampleTask(PRICE_CODE, { id: 2 })}` },
  check({ tasks }) {
    const first = new Map(tasks.toReversed().map(({ id, line }) => [id.toLowerCase(), line]));
    return tasks.flatMap(({ id, line }) => {
      const earlier = first.get(id.toLowerCase());
      return earlier === line ? [] : [{ line, message: `The task on line ${earlier} is also Task ${id}.` }];
    });
  },
};

const headings = (count: number): string =>
  Array.from({ length: count }, (_, n) => `### Task ${n + 1}: Part ${n + 1}\n`).join('');

export const oversized: Rule = {
  id: 'plan/oversized',
  summary: `The plan has over ${MOST_TASKS} tasks or ${MOST_LINES} lines.`,
  details:
    'A warning. Such a plan still runs, but nobody can review it, and its late tasks are stale when they are reached.',
  fix: 'Split it into plans that each ship something, or give interfaces and tests in place of whole files.',
  example: { wrong: headings(MOST_TASKS + 1), right: headings(3) },
  check: ({ tasks, document: { lines } }) =>
    tasks.length > MOST_TASKS || lines.length > MOST_LINES
      ? [{ line: 1, message: `The plan is oversized: ${tasks.length} tasks in ${lines.length} lines.` }]
      : [],
};
