import { checkCommand, sourceFile, testFile } from '../support/plans.mjs';

const item = (n) => `Add f${n} to ${sourceFile(n)}, tested by ${testFile(n)}`;
const box = (done) => (done ? '[x]' : '[ ]');

/** The same work as each tool writes it down: one function for each number, of which those in `done` are built. */
export const FORMS = {
  'specs/001-shop/tasks.md': (numbers, done = []) =>
    `# Tasks: Shop\n\n## Format: \`[ID] [P?] Description\`\n\n${numbers
      .map((n) => `## Phase ${n}: Story ${n}\n\n### Build\n\n- ${box(done.includes(n))} T00${n} [P] ${item(n)}\n`)
      .join('\n')}\n## Validation checklist\n\n- [ ] Every story has tests\n`,
  'openspec/changes/shop/tasks.md': (numbers, done = []) =>
    numbers.map((n) => `## ${n}. Part ${n}\n- ${box(done.includes(n))} ${n}.1 ${item(n)}\n`).join('\n'),
  '.kiro/specs/shop/tasks.md': (numbers, done = []) =>
    `# Implementation Plan\n\n${numbers
      .map((n) => `- ${box(done.includes(n))} ${n}. ${item(n)}\n  - Add error handling\n  - _Requirements: ${n}.1_\n`)
      .join('\n')}`,
  '.cursor/plans/shop_0a1b2c3d.plan.md': (numbers, done = []) =>
    `---\nname: Shop\noverview: Multiply: by many\ntodos:\n${numbers
      .map((n) => `  - id: t${n}\n    content: ${item(n)}\n    status: ${done.includes(n) ? 'completed' : 'pending'}\n`)
      .join('')}---\n\n# Shop\n\n## Rationale\n\nPrices are multiplied by hand.\n`,
  '.planning/phases/01-shop/01-01-PLAN.md': (numbers, done = []) =>
    `---\nphase: 01-shop\n---\n\n<objective>\nMultiply.\n</objective>\n\n<tasks>\n\n${numbers
      .map(
        (n) =>
          `<task type="auto"${done.includes(n) ? ' status="done"' : ''}>\n  <name>Task ${n}: Times ${n}</name>\n  <files>${sourceFile(n)}, ${testFile(n)}</files>\n` +
          `  <action>${item(n)}</action>\n  <verify>\n    <automated>${checkCommand(n)}</automated>\n  </verify>\n</task>\n`,
      )
      .join('\n')}\n</tasks>\n`,
};
