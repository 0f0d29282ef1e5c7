import { expect, test } from 'vitest';
import {
  briefOf,
  buildTask,
  checkCommand,
  dispatch,
  implement,
  PLAN_PATH,
  pass,
  planText,
  sourceCode,
  sourceFile,
  taskText,
  testCode,
  testFile,
} from '../support/plans.mjs';
import { startedPlan } from '../support/started.mjs';

test('a run says how many dispatches it takes, and --inline keeps the checks and the final review', async () => {
  expect((await startedPlan()).started.output).toContain('5 dispatches (1 with --inline)');
  const { editor } = await startedPlan({ flags: '--inline' });
  for (const n of [1, 2]) {
    expect(editor.next()).toMatchObject({ step: { id: `task-${n}`, kind: 'implement' } });
    expect(editor.next().dispatch).toBeUndefined();
    await implement(n)(editor);
  }
  expect((await editor.shell('npm test')).context).toContain('final-review');
  expect((await dispatch(editor, pass)).context).toContain('Pawl: complete');
});

test('with --inline, a first task that was built before the run closes by a note, and one that was not does not', async () => {
  const files = { [sourceFile(1)]: sourceCode(1), [testFile(1)]: testCode(1) };
  const { editor, project, started } = await startedPlan({ flags: '--inline', files });
  expect(started.output).toContain('pawl done "WHERE IT IS"');
  await editor.shell('pawl done "It is in src/f1.js"; pawl check');
  expect(editor.next().step.id).toBe('task-2');
  await editor.shell('pawl done "That too"; pawl check');
  expect(editor.next().step.id).toBe('task-2');
  await implement(2)(editor);
  await editor.shell('pawl check');
  expect(briefOf(project, editor.next().dispatch)).toContain('It is in src/f1.js');
  expect((await dispatch(editor, pass)).context).toContain('Pawl: complete');
});

test('--batch gives tiny tasks one dispatch, and an edit to one keeps the others finished', async () => {
  const { editor, project } = await startedPlan({ tasks: 3, flags: '--batch' });
  expect(briefOf(project, editor.next().dispatch)).toMatch(/Task 1.*Task 2.*Task 3/s);
  await dispatch(editor, async (self) => {
    for (const n of [1, 2]) await implement(n)(self);
    const report = await implement(3)(self);
    await self.shell([1, 2].map(checkCommand).join(' && '));
    return report;
  });
  await dispatch(editor, pass);
  expect(editor.next().step.kind).toBe('check');
  project.write({ [PLAN_PATH]: project.read(PLAN_PATH).replace('x * 2', '2 * x') });
  expect(editor.json('status').steps.map(({ status }) => status)).toEqual(['done', 'open', 'done', 'open']);
});

/** An implementer that works in the worktree which its brief names. */
const inLane = (project, input, n, extra = {}) => {
  const root = briefOf(project, input).match(/Work and commit in (.*), on /)[1];
  return async ({ write, shell }) => {
    const there = {
      write: (path, text) => write(`${root}/${path}`, text),
      shell: (line) => shell(`cd '${root}' && ${line}`),
    };
    for (const [path, text] of Object.entries(extra)) await there.write(path, text);
    return implement(n)(there);
  };
};

async function runLanes(editor, project, extra = () => ({})) {
  expect(editor.next().command).toBe('pawl lanes');
  await editor.shell('pawl lanes');
  const { lanes } = editor.next();
  expect(lanes.map(({ step }) => step.id)).toEqual(['task-1', 'task-2']);
  for (const [n, lane] of lanes.entries()) {
    await editor.agent(lane.dispatch, inLane(project, lane.dispatch, n + 1, extra(n)), { background: n === 0 });
  }
  for (const kind of ['spec-review', 'spec-review']) {
    expect(editor.next().step.kind).toBe(kind);
    await dispatch(editor, pass);
  }
  return editor.shell('pawl lanes');
}

test('--parallel builds separate tasks in their own worktrees, merges them and runs the full suite', async () => {
  const dependent = taskText(3).replace('exports.f3 =', "require('./f1.js');\nexports.f3 =");
  const { editor, project } = await startedPlan({ plan: `${planText(2)}\n${dependent}`, flags: '--parallel' });
  expect((await runLanes(editor, project)).output).toContain('Merged task-2');
  expect(project.git('worktree', 'list').split('\n')).toHaveLength(1);
  expect(editor.next()).toMatchObject({ step: { id: 'after-task-2', kind: 'check' }, command: 'pawl check' });
  await editor.shell('npm test');
  await buildTask(editor, 3);
  await editor.shell('npm test');
  expect(briefOf(project, editor.next().dispatch)).toContain(`+++ b/${sourceFile(2)}`);
  await dispatch(editor, pass);
  expect(editor.next().state).toBe('complete');
  const { requirements } = JSON.parse(project.pawl('report --json').out);
  expect(requirements.map(({ tests }) => tests.length)).toEqual([1, 1, 1]);
});

test('a lane that conflicts is not merged, and its task is built again', async () => {
  const { editor, project } = await startedPlan({ flags: '--parallel' });
  const { output } = await runLanes(editor, project, (n) => ({ 'src/shared.js': `// ${n}\n` }));
  expect(output).toContain('task-2 conflicts in src/shared.js');
  expect(project.has(sourceFile(2))).toBe(false);
  expect(editor.next().step).toMatchObject({ id: 'task-2', kind: 'implement' });
  expect(briefOf(project, editor.next().dispatch)).toContain(checkCommand(2));
});
