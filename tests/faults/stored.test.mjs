import { cpSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { claudeEditor } from '../support/claude-editor.mjs';
import * as plan from '../support/plans.mjs';
import { makeProject, PLUGIN } from '../support/project.mjs';
import { exampleProject, restore, SESSION } from './stored.mjs';

const verdictsIn = ({ verdicts }) => verdicts.map(({ step, review, pass }) => `${step} ${review} ${pass}`);

const VERDICTS = [
  ...['task-1 spec true', 'task-1 quality true'],
  ...['task-2 spec false', 'task-2 spec true', 'task-2 quality true', 'final final true'],
];

/** A run whose checkout is gone, so that only its record speaks. */
function withFinishedRun() {
  const project = makeProject();
  cpSync(join(PLUGIN, 'tests/faults/fixtures/format-1'), join(project.root, '.pawl'), { recursive: true });
  return project;
}

/** The example's repository with both tasks committed, the first of them ticked. */
function built(name) {
  const project = exampleProject();
  for (const n of [1, 2]) {
    project.write({ [plan.testFile(n)]: plan.testCode(n), [plan.sourceFile(n)]: plan.sourceCode(n) });
    project.commit(`Task ${n}`);
  }
  const first = plan.taskText(1);
  project.write({ [plan.PLAN_PATH]: plan.planText(2).replace(first, first.replaceAll('[ ]', '[x]')) });
  restore(project, name);
  return project;
}

test('a ledger and settings stored in format 1 open whole', () => {
  const project = withFinishedRun();
  rmSync(join(project.root, 'package.json'));
  const status = project.json('status --run 270102-000000000-shop');
  expect(status).toMatchObject({
    state: 'complete',
    steps: [
      { id: 'task-1', status: 'done' },
      { id: 'final', status: 'done' },
    ],
  });
  expect(status.warnings).toBeUndefined();
  expect(status.verdicts.map(({ review, pass }) => `${review} ${pass}`)).toEqual([
    'spec false',
    'spec true',
    'quality true',
    'final true',
  ]);
  expect(project.json('doctor').checks).toContainEqual({
    name: 'test command',
    ok: true,
    detail: 'Check test: `make check`, from settings.',
  });
});

test('a run that ended in format 1 keeps its report', () => {
  const project = withFinishedRun();
  const report = (format) => project.pawl(`report --run 270102-000000000-shop --format ${format}`).out;
  expect(report('tsv')).toBe(project.read(join(PLUGIN, 'tests/faults/fixtures/format-1-report.tsv')));
  for (const format of ['markdown', 'html']) {
    const text = report(format);
    for (const fact of ['Add multiplier functions.', 'Keep CommonJS', 'One rewrite', '2e327e4..7697bff', 'b68f023'])
      expect(text, format).toContain(fact);
  }
});

test('a run that was open in format 1 goes on from its failed review to complete, and redoes nothing', async () => {
  const project = built('format-1-open');
  const editor = claudeEditor(project, { session: SESSION });
  expect(await editor.start('resume')).toMatchObject({ notice: '', context: expect.stringContaining('task-2 (fix)') });
  expect(plan.briefOf(project, editor.next().dispatch)).toContain('src/f2.js:1 The argument is not checked.');
  await plan.dispatch(editor, plan.fix(2, 'Takes a number.'));
  await plan.passReviews(editor);
  await editor.shell('pawl check');
  const brief = plan.briefOf(project, editor.next().dispatch);
  for (const text of ['Build the multipliers, please.', '+exports.f1', '+exports.f2']) expect(brief).toContain(text);
  await plan.dispatch(editor, plan.pass);
  const status = editor.json('status');
  expect(status).toMatchObject({ state: 'complete', caveats: [{ code: 'exit-code-only' }] });
  expect(status.warnings).toBeUndefined();
  expect(verdictsIn(status)).toEqual(VERDICTS);
});

test('a ledger stored in format 2 opens whole', () => {
  const project = built('format-2');
  project.write({ [plan.sourceFile(2)]: `// Takes a number.\n${plan.sourceCode(2)}` });
  project.git('commit', '-qm', 'Fix', 'src');
  const status = project.json('status');
  expect(status).toMatchObject({ state: 'complete', caveats: [{ code: 'exit-code-only' }] });
  expect(status.warnings).toBeUndefined();
  expect(verdictsIn(status)).toEqual(VERDICTS);
  expect(project.pawl('report').out).toMatch(/test\/f1.test.js.*Keep CommonJS/s);
});
