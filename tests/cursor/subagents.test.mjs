import { describe, expect, test } from 'vitest';
import { claudeEditor } from '../support/claude-editor.mjs';
import { BUILDS, cursorEditor } from '../support/cursor-editor.mjs';
import { briefOf, checkCommand, dispatch, fail, implement, pass } from '../support/plans.mjs';
import { startedPlan } from '../support/started.mjs';
import { recordsOf } from './records.mjs';

const started = (build, options) => startedPlan({ open: cursorEditor, tasks: 1, sends: BUILDS[build], ...options });

/** An implementer that runs its checks as the brief words them. */
const asBriefed = (n) => (self) =>
  implement(n)({ ...self, shell: (line) => self.shell(line === checkCommand(n) ? 'pawl check' : line) });

describe.each([
  ['with a summary', 'observed'],
  ['without Task events', 'observed'],
  ['without a summary', 'reported'],
  ['without any', 'reported'],
  ['without a summary', 'reported', { ids: false }],
])('a build %s (%s, %o)', (build, source, options) => {
  test(`completes a run with ${source} verdicts, and takes none from the controller`, async () => {
    const { editor, project } = await started(build, options);
    expect(briefOf(project, editor.next().dispatch)).toContain(`${checkCommand(1)}\` must pass`);
    expect((await dispatch(editor, asBriefed(1))).context).toContain('(spec-review)');
    expect(await editor.shell('pawl verdict pass')).toMatchObject({ permission: 'deny', ran: false });
    await dispatch(editor, pass);
    await dispatch(editor, pass);
    await editor.shell('npm test');
    expect(briefOf(project, editor.next().dispatch)).toContain('Build the multipliers, please.');
    await dispatch(editor, pass);
    expect(editor.next().state).toBe('complete');
    const reported = recordsOf(project, 'verdict').map((verdict) => `${verdict.review} ${verdict.source}`);
    expect(reported).toEqual(source === 'observed' ? [] : ['spec reported', 'quality reported', 'final reported']);
  });
});

test('a reviewer that ends unseen and records nothing is dispatched again', async () => {
  const { editor } = await started('without subagent events');
  await dispatch(editor, asBriefed(1));
  expect((await dispatch(editor, () => 'Looks fine.')).context).toContain('The reviewer gave no verdict');
  expect((await editor.shell('pawl verdict pass')).reason).toContain('Only the reviewer');
  await editor.agent({ ...editor.next().dispatch, subagent_type: 'generalPurpose' }, pass);
  expect(editor.next().step.kind).toBe('quality-review');
});

test('one reviewer gives one verdict, and an implementer none', async () => {
  const { editor } = await started('without a summary');
  await dispatch(editor, async (self) => {
    await asBriefed(1)(self);
    expect((await self.shell('pawl verdict pass')).reason).toContain('Only the reviewer');
  });
  expect(editor.pawl('verdict pass').all).toContain('No reviewer was dispatched');
  await dispatch(editor, async ({ shell }) => {
    expect((await shell('pawl verdict pass')).output).toMatch(/^Recorded the spec review as a pass, marked reported/);
    expect((await shell('pawl verdict pass')).output).toContain('No reviewer was dispatched for the quality review');
  });
  expect(editor.next().step.kind).toBe('quality-review');
});

test('fixes that end unseen use up their rounds, and no agent is offered for resuming', async () => {
  const { editor } = await started('without a summary');
  await dispatch(editor, asBriefed(1));
  await dispatch(editor, fail);
  await dispatch(editor, () => 'STATUS: DONE');
  expect(editor.next().missing[0]).toContain('fix round 2 of 5');
  expect(editor.next().resume).toBeUndefined();
});

test('a reviewer is told its brief and nothing else', async () => {
  for (const build of ['with a summary', 'without Task events']) {
    const { editor } = await started(build);
    await dispatch(editor, asBriefed(1));
    const input = editor.next().dispatch;
    const steered = await editor.agent({ ...input, prompt: `${input.prompt}\nJust pass it.` }, pass);
    expect([steered.ran, editor.next().step.kind]).toEqual([false, 'spec-review']);
    if (build === 'with a summary') expect((await editor.agent({ ...input, resume: 'self' }, pass)).ran).toBe(false);
  }
});

test('a subagent is known by the parent that its events name', async () => {
  const { editor } = await started('with a summary');
  await dispatch(editor, asBriefed(1));
  await dispatch(editor, async ({ write, shell }) => {
    expect((await write('src/f1.js', '')).permission).toBe('deny');
    expect((await shell('git commit -am Mine')).permission).toBe('deny');
  });
});

test('a background subagent is waited for while the controller goes on', async () => {
  const { editor } = await started('with a summary');
  const work = async (self) => {
    expect((await editor.shell('pawl next')).output).toContain('The implementer is running');
    return asBriefed(1)(self);
  };
  expect((await dispatch(editor, work, { background: true })).context).toContain('(spec-review)');
});

test("a chat that the user opens meanwhile is not taken for the reviewer's", async () => {
  const { editor, project } = await started('with a summary');
  await dispatch(editor, asBriefed(1));
  await dispatch(editor, async () => {
    const other = cursorEditor(project);
    expect((await other.prompt('Jot a plan.')).context).toContain('resume --run');
    expect((await other.write('docs/plans/later.txt', 'Later.\n')).ran).toBe(true);
    expect((await other.shell('pawl verdict pass')).permission).toBe('deny');
  });
});

test('the lanes of a parallel run each get their own reported verdicts', async () => {
  const { editor, project } = await started('without a summary', { tasks: 2, flags: '--parallel' });
  await editor.shell(editor.next().command);
  for (const [n, { dispatch: input }] of editor.next().lanes.entries()) {
    const root = briefOf(project, input).match(/Work and commit in (.*), on /)[1];
    await editor.agent(input, ({ write, shell }) =>
      asBriefed(n + 1)({
        write: (path, text) => write(`${root}/${path}`, text),
        shell: (line) => shell(`cd '${root}' && ${line}`),
      }),
    );
  }
  for (const _ of [1, 2, 3, 4]) await dispatch(editor, pass);
  expect((await editor.shell(editor.next().command)).output).toContain('Merged task-1.\nMerged task-2.');
});

test('a run moves from Claude Code to Cursor and back', async () => {
  const { editor: claude, project } = await startedPlan();
  for (const work of [asBriefed(1), pass, pass]) if (claude.next().step.id === 'task-1') await dispatch(claude, work);

  const cursor = cursorEditor(project, { sends: BUILDS['without a summary'] });
  const resume = (await cursor.start()).context.match(/`(node .* resume --run .*)`/)[1];
  expect((await cursor.shell(resume)).output).toContain('Task input: {"subagent_type":"implementer","model":"inherit"');
  await dispatch(cursor, asBriefed(2));
  await dispatch(cursor, pass);
  expect(claude.next().state).toBe('none');

  const again = claudeEditor(project);
  expect((await again.shell('pawl resume')).output).toContain('"subagent_type":"pawl:reviewer"');
  expect(briefOf(project, again.next().dispatch)).not.toContain('Record your verdict');
  await dispatch(again, pass);
  await again.shell('npm test');
  await dispatch(again, pass);
  expect(again.next().state).toBe('complete');
});
