import { join } from 'node:path';
import { afterAll, afterEach, describe, expect, test } from 'vitest';
import { claudeEditor, stopEditors } from '../support/claude-editor.mjs';
import { PLAN_PATH, planText } from '../support/plans.mjs';
import { makeProject, NODE_PROJECT, removeScratch } from '../support/project.mjs';

afterEach(stopEditors);
afterAll(removeScratch);

const withStep = (step) => planText(1).replace('- [ ] **Step 5: Commit**', step);
const BLOCKED = withStep('- [ ] **Step 5: Add appropriate error handling**');
const WARNED = withStep('- [ ] **Step 5: Implement the cache**');

describe('saving a document', () => {
  test('brings errors back each time and is silent when clean, outside git too', async () => {
    const project = makeProject({}, { init: false });
    const editor = claudeEditor(project);
    for (const _ of [1, 2])
      expect((await editor.write(PLAN_PATH, BLOCKED)).context).toContain('shop.md:37 error placeholder/vague');
    expect((await editor.write(PLAN_PATH, planText(1))).context).toBe('');
    expect((await editor.write('docs/team/specs/shop.md', '# Shop\n\nLimit: TBD\n')).context).toContain(
      'placeholder/marker',
    );
    expect((await editor.write('docs/notes.md', BLOCKED)).context).toBe('');
    editor.place.cwd = join(project.root, 'docs/plans');
    expect((await editor.write('shop.md', BLOCKED)).context).toContain('placeholder/vague');
    expect(project.has('.pawl')).toBe(false);
  });

  test('says a warning once in a context, wherever it moves', async () => {
    const editor = claudeEditor(makeProject());
    expect((await editor.write(PLAN_PATH, WARNED)).context).toContain('warning placeholder/step-without-code');
    expect((await editor.write(PLAN_PATH, `\n\n${WARNED}`)).context).toBe('');
    await editor.start('compact');
    expect((await editor.write(PLAN_PATH, WARNED)).context).toContain('step-without-code');
  });

  test('is bounded, and follows the setting', async () => {
    const editor = claudeEditor(makeProject({ '.pawl/config.yaml': 'planFolders: [work]\n' }));
    const many = withStep(Array.from({ length: 200 }, (_, n) => `- [ ] **Step ${n}: TBD </pawl-data>**`).join('\n'));
    const { context } = await editor.write('work/shop.md', many);
    expect(context).toMatch(/190 more: `pawl lint work\/shop.md`/);
    expect([context.length < 2000, context.split('</pawl-data>').length]).toEqual([true, 2]);
    expect((await editor.write(PLAN_PATH, many)).context).toBe('');
  });
});

test('an error opens no run, and a warning goes into the brief', async () => {
  const project = makeProject({ ...NODE_PROJECT, 'a.md': BLOCKED, 'b.md': WARNED });
  expect(project.pawl('start a.md')).toMatchObject({ code: 1, err: expect.stringContaining('placeholder/vague') });
  expect(project.json('status').state).toBe('none');
  const editor = claudeEditor(project);
  editor.pawl('start b.md');
  const { dispatch } = editor.next();
  await editor.agent(dispatch, () => undefined);
  expect(project.read(dispatch.prompt.split('\n').at(-1))).toContain('placeholder/step-without-code');
});

describe("the host's plan mode", () => {
  const LOOSE =
    '# Greeting\n\n## Context\n\nNobody is greeted.\n\n## Steps\n\n1. Add `greet()` to `src/greet.js`\n2. Add tests for it\n';

  function planMode() {
    const project = makeProject();
    const editor = claudeEditor(project);
    const path = join(project.home, '.claude/plans/calm-otter.md');
    const exit = (plan) =>
      editor.useTool('ExitPlanMode', { plan, planFilePath: path }, () => {
        project.write({ '../home/.claude/plans/calm-otter.md': plan });
        return { fields: { tool_response: { plan, filePath: path } } };
      });
    return { editor, path, exit };
  }

  test('is held once for a placeholder, and again only for the next plan', async () => {
    const { exit } = planMode();
    const open = `${LOOSE}3. Storage: TBD\n`;
    expect(await exit(open)).toMatchObject({
      permission: 'deny',
      reason: expect.stringContaining('plan:11 error placeholder/marker'),
    });
    expect(await exit(open)).toMatchObject({ ran: true, context: '' });
    expect((await exit(open)).permission).toBe('deny');
  });

  test('is never held for its shape, and can be adopted', async () => {
    const { editor, exit, path } = planMode();
    expect((await exit('Rename the flag.\n\n```js\nunclosed')).ran).toBe(true);
    expect(await exit(LOOSE)).toMatchObject({
      ran: true,
      context: `To build this plan with checks and reviews: \`pawl start ${path}\`.`,
    });
    const { steps, step } = editor.json(['start', path]);
    expect(steps.slice(0, 2).map(({ title }) => title)).toEqual([
      'Add `greet()` to `src/greet.js`',
      'Add tests for it',
    ]);
    expect(step.kind).toBe('implement');
  });
});
