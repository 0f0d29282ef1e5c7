import { expect, test } from 'vitest';
import { PLAN, startedTaskPlan } from '../planning/fixtures.mjs';
import { claudeEditor } from '../support/claude-editor.mjs';
import { briefOf, implement, PLAN_PATH, planText } from '../support/plans.mjs';
import { makeProject, NODE_PROJECT } from '../support/project.mjs';
import { startedPlan } from '../support/started.mjs';
import { FORMS } from './samples.mjs';

test('a ticked task is not built again, and a tick in mid-run finishes nothing', async () => {
  const [first, rest] = planText(3).split('### Task 2');
  const { editor, project, started } = await startedPlan({
    plan: `${first.replaceAll('[ ]', '[x]')}### Task 2${rest}`,
  });
  expect(started.output).toContain('not built again: task 1.\nTask 2: checked by `node test/f2.test.js`; model haiku');
  project.write({ [PLAN_PATH]: `${project.read(PLAN_PATH).replaceAll('[ ]', '[x]')}\n## Rules\n\nBe brief.\n` });
  expect(
    editor
      .json('status')
      .steps.map(({ id }) => id)
      .slice(0, 2),
  ).toEqual(['task-2', 'task-3']);
});

test('an edit to a check is applied, and is a caveat until the check is back', async () => {
  const { editor, project } = await startedPlan({ tasks: 1, flags: '--inline' });
  const swap = (from, to) => project.write({ [PLAN_PATH]: project.read(PLAN_PATH).replaceAll(from, to) });
  swap('node test/f1.test.js', 'node --check src/f1.js');
  expect(editor.next().caveats).toMatchObject([{ code: 'check-changed', text: expect.stringContaining('f1.test.js') }]);
  expect((await editor.shell('pawl check')).output).toContain('node --check src/f1.js');
  swap('node --check src/f1.js', 'node test/f1.test.js');
  expect(editor.next().caveats).toEqual([]);
});

test.each([
  ['.cursor/plans/shop_0a1b2c3d.plan.md', 'status: pending', 'status: completed'],
  ['.kiro/specs/shop/tasks.md', '[ ]', '[x]'],
])('%s is ticked in its own form, and nothing else in it changes', async (path, open, done) => {
  const text = FORMS[path]([1]).replaceAll('\n', '\r\n');
  const project = makeProject({ ...NODE_PROJECT, [path]: text });
  const editor = claudeEditor(project);
  await editor.shell(`pawl start ${path} --inline`);
  await implement(1)(editor);
  await editor.shell('pawl check');
  expect(project.read(path)).toBe(text.replace(open, done));
  expect(editor.next().step.kind).toBe('final-review');
  expect((await editor.shell('pawl report')).output).not.toContain('amended');
});

test.each([[undefined], ['# Ours\n']])(
  'a built GSD plan has its summary (%j) and its tick in the roadmap',
  async (own) => {
    const [path, summary] = ['PLAN', 'SUMMARY'].map((name) => `.planning/phases/01-shop/01-01-${name}.md`);
    const roadmap =
      '- [ ] **Phase 1: Shop**\r\n- [ ] 01-010-PLAN.md\r\n- [ ] 01-01-PLAN.md — Prices\r\n- [ ] 01-02: Tax\r\n';
    const plan = FORMS[path]([1, 2]);
    const project = makeProject({ ...NODE_PROJECT, [path]: plan, '.planning/ROADMAP.md': roadmap });
    const editor = claudeEditor(project);
    await editor.shell(`pawl start ${path} --inline`);
    await implement(1)(editor);
    await editor.shell('pawl check');
    expect(project.read('.planning/ROADMAP.md')).toBe(roadmap);
    if (own) project.write({ [summary]: own });
    await implement(2)(editor);
    await editor.shell('pawl check');
    expect(project.read('.planning/ROADMAP.md')).toBe(roadmap.replace('[ ] 01-01-', '[x] 01-01-'));
    expect(project.read(summary)).toMatch(own ?? /- Times 1\n- Times 2\n\n## Files\n\n- src\/f1.js\n/);
    expect(project.read(path)).toBe(plan);
    expect(editor.next().step.kind).toBe('final-review');
    await editor.shell('pawl abandon');
    expect((await editor.shell(`pawl start ${path}`)).output).toContain(`${summary} says that this plan is built`);
  },
);

test('an edit that follows the yes to a changed spec was not decided without the user, and the next one was', async () => {
  const design =
    '---\nname: design\ndescription: A spec.\n---\n## Spec\nGates: artifact spec, approval design\n\nWrite it.\n';
  const project = makeProject({ ...NODE_PROJECT, '.pawl/playbooks/design.md': design, [PLAN_PATH]: planText(2) });
  const editor = claudeEditor(project);
  await editor.shell('pawl start design');
  await editor.write('docs/specs/shop.md', '# Shop\n\nIt multiplies.\n');
  await editor.prompt('/pawl:approve');
  await editor.shell(`pawl start ${PLAN_PATH} --inline`);
  await editor.write('docs/specs/shop.md', '# Shop\n\nIt multiplies, and rounds.\n');
  await editor.prompt('/pawl:approve');
  const reportAfter = async (words) => {
    await editor.write(PLAN_PATH, `${project.read(PLAN_PATH)}\n${words}\n`);
    await editor.shell('pawl next');
    return (await editor.shell('pawl report')).output;
  };
  expect(await reportAfter('Round the result.')).not.toContain('amended in mid-run');
  expect(await reportAfter('Log the result.')).toContain('amended in mid-run: task-2');
});

test('a task list brings the requirements that lie beside it', async () => {
  const path = '.kiro/specs/shop/tasks.md';
  const files = {
    [path]: FORMS[path]([1]),
    '.kiro/specs/shop/requirements.md': '### Requirement 1\n\nRound half up.\n',
  };
  const project = makeProject({ ...NODE_PROJECT, ...files });
  project.pawl(`start ${path}`);
  const { dispatch } = project.json('next');
  expect(briefOf(project, dispatch)).toContain('.kiro/specs/shop/requirements.md');
});

test('a failure reaches the table of errors once, and a failing check leads the recap', async () => {
  const plan = `${PLAN}\n## Errors Encountered\n| Attempt | Error | Fix |\n|---|---|---|\n\n## Notes\n`;
  const files = { 'test/red.test.js': 'throw new Error("a | b");' };
  const { editor, project } = await startedTaskPlan({ plan });
  project.write(files);
  await editor.shell('cat nothing.txt');
  await editor.shell('cat nothing.txt');
  expect(project.read('task_plan.md')).toMatch(
    /---\|\n\| 2 \| `cat nothing.txt`: `[^\n]*No such file[^\n]*` \| \|\n\n## Notes/,
  );
  await editor.shell('pawl check');
  for (const word of ['Goal', 'Phases']) await editor.shell(`pawl verify -- grep -q ${word} task_plan.md`);
  expect((await editor.shell('pawl resume')).output).toMatch(/`npm test` exit 1 \(failed/);
  expect(project.read('progress.md')).toContain('- Command: `npm test`\n- Result: failed');
});

test('outside git the files are made and come back, with no run', async () => {
  const project = makeProject({}, { init: false });
  const { out } = project.pawl(['plan', 'Tax return']);
  expect(out).toContain('not in git');
  expect(out).not.toContain('pawl start');
  expect((await claudeEditor(project).start()).context).toMatch(/Goal: Tax return\nPhase: Phase 1: Understand/);
});
