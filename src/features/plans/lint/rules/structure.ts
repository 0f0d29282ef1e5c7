import { exampleTask, PRICE_CODE, type Rule } from '../rule';

const task = exampleTask(PRICE_CODE);

export const noTasks: Rule = {
  id: 'plan/no-tasks',
  summary: 'The plan has no task headings.',
  details:
    "An error. A plan from an editor's own plan mode may have a numbered list or loose headings in their place. spec-kit, OpenSpec, Kiro, GSD and Cursor plans have tasks in their own forms.",
  fix: 'Give each task a heading such as `### Task 1: Title`. For a design, use `--kind spec`.',
  example: { wrong: '# Prices\n\nParse prices into cents.\n', right: `# Prices\n\n${task}` },
  check: ({ tasks, struckOut }) =>
    tasks.length + struckOut === 0 ? [{ line: 1, certain: true, message: 'The plan has no tasks.' }] : [],
};

export const unclosedFence: Rule = {
  id: 'markdown/unclosed-fence',
  summary: 'A code fence is never closed.',
  details:
    'An error, since nobody can tell where the code ends. The tasks after it are still listed. A warning for a bare fence ' +
    'on the last line, which hides nothing.',
  fix: 'Close it with a fence of the same character and length.',
  example: { wrong: task.replace(/```\n/, ''), right: task },
  check: ({ document }) =>
    document.fences
      .filter(({ closed }) => !closed)
      .map(({ line, info, code, endLine }) => {
        const isStray = !info && !code.trim() && !document.lines.slice(endLine).some((text) => text.trim());
        const before = document.lines.slice(0, isStray ? line - 1 : 0).findLast((text) => text.trim()) ?? '';
        return isStray && !/[:：]\W*$|\*\*$/.test(before)
          ? { line, message: 'A stray code fence is left unclosed at the end.', fix: 'Delete it.' }
          : { line, certain: true, message: 'Unclosed code fence: this block is never closed.' };
      }),
};

function usage(outer: string): string {
  const page = `${outer}markdown\n# Prices\n\n\`\`\`js\nparsePrice('1.50');\n\`\`\`\n${outer}`;
  return exampleTask(`- [ ] **Step 1: Write the page**\n\n${page}`, { files: '- Create: `docs/prices.md`' });
}

export const nestedFence: Rule = {
  id: 'markdown/nested-fence',
  summary: 'A code block holds a fence as long as its own.',
  details:
    'A warning. Pawl pairs the fences as they were meant, but Markdown viewers end the block at the first inner one.',
  fix: 'Make the outer fence longer, such as four backticks.',
  example: { wrong: usage('```'), right: usage('````') },
  check: ({ document }) =>
    document.fences.flatMap(({ line, endLine, nested }) =>
      nested
        ? { line, message: `This block, read as ending on line ${endLine}, holds a fence as long as its own.` }
        : [],
    ),
};
