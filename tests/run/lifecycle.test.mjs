import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { claudeEditor } from '../support/claude-editor.mjs';
import { briefOf, buildTask, dispatch, implement, PLAN_PATH, pass, planText, taskText } from '../support/plans.mjs';
import { makeProject, NODE_PROJECT } from '../support/project.mjs';
import { startedPlan } from '../support/started.mjs';

const statuses = (editor) => editor.json('status').steps.map(({ id, status }) => `${id} ${status}`);

describe('start', () => {
  const withPlan = (options) => makeProject({ ...NODE_PROJECT, [PLAN_PATH]: planText(1) }, options);

  test('a plan with a placeholder exits 1, and nothing is written', () => {
    const project = makeProject({
      [PLAN_PATH]: `${planText(1)}\n### Task 2: The rest\n\n- [ ] **Step 1: Decide**\n\nTBD\n`,
    });
    expect(project.pawl(`start ${PLAN_PATH}`)).toMatchObject({
      code: 1,
      err: expect.stringContaining('placeholder/marker'),
    });
    expect(project.has('.pawl')).toBe(false);
    expect(project.json('status').state).toBe('none');
  });

  test.each([
    ['a missing file', () => withPlan(), 'start docs/none.md', 2, /no file docs\/none.md/],
    ['an unknown playbook', () => withPlan(), 'start bugfixx', 2, /Did you mean bug-fix/],
    ['a plan with no tasks', () => makeProject({ 'plan.md': '# Plan\n\nWords.\n' }), 'start plan.md', 1, /no tasks/i],
    [
      'a folder outside git',
      () => withPlan({ init: false }),
      `start ${PLAN_PATH}`,
      2,
      /not in a git repository.*git init/,
    ],
    [
      'broken settings',
      () => makeProject({ '.pawl/config.yaml': 'autonomy: maybe\n' }),
      'start bug-fix',
      2,
      /config.yaml:1.*autonomy/,
    ],
  ])('%s gets a message and no stack trace', (_, make, command, code, told) => {
    const result = make().pawl(command);
    expect(result).toMatchObject({ code, err: expect.stringMatching(told) });
    expect(result.all).not.toMatch(/\n\s+at /);
  });

  test.each([
    ['a detached head', (project) => project.git('switch', '-q', '--detach'), /detached.*git switch -c/],
    ['no commits', (project) => project.git('checkout', '-q', '--orphan', 'new'), /no commits/],
  ])('%s is named, with a way on', (_, spoil, told) => {
    const project = withPlan();
    spoil(project);
    expect(project.pawl(`start ${PLAN_PATH}`)).toMatchObject({ code: 1, err: expect.stringMatching(told) });
  });

  test("the user's uncommitted work is no obstacle, and is neither reviewed nor committed", async () => {
    const project = withPlan();
    project.write({ 'test/smoke.test.js': '// Mine\n' });
    const editor = claudeEditor(project);
    expect(editor.pawl(`start ${PLAN_PATH}`).code).toBe(0);
    await dispatch(editor, (self) =>
      implement(1)({ ...self, shell: (line) => self.shell(line.replace('src test', 'src test/f1.test.js')) }),
    );
    expect(editor.next().step.kind).toBe('spec-review');
    expect(briefOf(project, editor.next().dispatch)).not.toContain('Mine');
    expect(project.git('status', '--porcelain')).toBe('M test/smoke.test.js');
  });

  test('works from a subfolder, keeps its state out of git, and opens one run at a time', () => {
    const project = withPlan();
    expect(project.json('start shop.md', { cwd: 'docs/plans' }).step).toEqual({
      id: 'task-1',
      kind: 'implement',
      title: 'Multiply by 1',
    });
    expect(project.git('status', '--porcelain')).toBe('');
    expect(project.pawl('start bug-fix').code).toBe(1);
    expect(project.json('abandon', { cwd: 'test' }).state).toBe('abandoned');
    expect(project.pawl('start bug-fix').code).toBe(0);
  });
});

describe('amending', () => {
  test('editing or adding a task keeps the records of unchanged ones, and ticks keep CRLF', async () => {
    const crlf = (text) => text.replaceAll('\n', '\r\n');
    const { editor, project } = await startedPlan({ plan: `\ufeff${crlf(planText(2))}` });
    await buildTask(editor, 1);
    const ticked = `\ufeff${crlf(planText(2).replace(taskText(1), taskText(1).replaceAll('[ ]', '[x]')))}`;
    expect(project.read(PLAN_PATH)).toBe(ticked);
    project.write({ [PLAN_PATH]: ticked.replace('x * 2', '2 * x') + crlf(`\n${taskText(3)}`) });
    expect(statuses(editor)).toEqual(['task-1 done', 'task-2 open', 'task-3 open', 'final open']);
    expect(briefOf(project, editor.next().dispatch)).toContain('2 * x');
  });

  test('a removed task needs a waiver, and putting it back undoes that', async () => {
    const { editor, project } = await startedPlan();
    project.write({ [PLAN_PATH]: planText(1) });
    expect(editor.next()).toMatchObject({ state: 'waiting', missing: [expect.stringContaining('removed')] });
    project.write({ [PLAN_PATH]: planText(2) });
    expect(editor.next()).toMatchObject({ state: 'active', step: { id: 'task-1' } });
  });

  test('a deleted plan is reported, and the run goes on', async () => {
    const { editor, project } = await startedPlan();
    rmSync(join(project.root, PLAN_PATH));
    await buildTask(editor, 1);
    expect(editor.next()).toMatchObject({ step: { id: 'task-2' }, warnings: [expect.stringContaining('is missing')] });
  });
});

describe('sessions', () => {
  test('another session gets one line and no gates; resume shows the task in flight and redoes nothing', async () => {
    const { editor, project } = await startedPlan();
    await buildTask(editor, 1);
    const base = project.git('rev-parse', 'HEAD');
    await editor.shell('pawl decide "Keep CommonJS" --why "The plan says so" --cost none');
    await editor.useTool('Agent', editor.next().dispatch, () => ({
      fields: { tool_response: { status: 'async_launched', agentId: 'lost' } },
    }));
    project.commit('Half of task 2');

    const other = claudeEditor(project);
    const { context } = await other.start('clear');
    expect(context.split('\n').filter((line) => line.includes('pawl resume'))).toHaveLength(1);
    expect(context).not.toContain('Multiply');
    expect(other.next().state).toBe('none');
    expect(await other.stop()).toMatchObject({ hold: '', notice: '' });

    const resumed = other.json('resume');
    expect(resumed).toMatchObject({
      step: { id: 'task-2' },
      base,
      commits: [expect.stringContaining('Half of task 2')],
      notes: ['Ruled: Keep CommonJS'],
    });
    expect(briefOf(project, resumed.dispatch)).toMatch(/do not redo.*Half of task 2/s);
    expect(editor.next().state).toBe('none');
  });

  test('compaction brings the bootstrap and the step back, and gives a subagent neither', async () => {
    const { editor } = await startedPlan();
    expect((await editor.start('compact')).context).toMatch(/^The user's instructions.*task-1.*Agent input/s);
    expect((await editor.hook('SessionStart', { source: 'compact', agent_id: 'a1' })).context).toBe('');
  });

  test('two plans with one file name share nothing', async () => {
    const { editor, project } = await startedPlan({ files: { 'b/shop.md': planText(2) } });
    await buildTask(editor, 1);
    expect(editor.json('pause').state).toBe('paused');
    project.commit();
    expect(editor.json('start b/shop.md').step.id).toBe('task-1');
    editor.pawl('abandon');
    expect(editor.json('resume').step.id).toBe('task-2');
  });

  test('without a session id, several open runs need --run', async () => {
    const { project, editor } = await startedPlan();
    claudeEditor(project).pawl('start bug-fix');
    expect(project.pawl('next')).toMatchObject({ code: 2, err: expect.stringContaining('--run ID') });
    expect(project.json(`next --run ${editor.next().run}`).step.id).toBe('task-1');
    expect(project.pawl('next --run 1').code).toBe(2);
  });

  test('the user sees one line at each stop, and the model is not held', async () => {
    const { editor } = await startedPlan();
    expect(await editor.stop()).toMatchObject({
      hold: '',
      notice: 'Pawl: active · 0/3 steps · task-1: implement',
    });
  });
});

describe('git in mid-run', () => {
  test('a detached head is reported before the next task', async () => {
    const { editor, project } = await startedPlan();
    await buildTask(editor, 1);
    project.git('switch', '-q', '--detach');
    expect(editor.next()).toMatchObject({ missing: [expect.stringMatching(/detached.*git switch work/)] });
    expect(editor.next().dispatch).toBeUndefined();
  });

  test("after a rebase, a review still shows the task's work alone", async () => {
    const { editor, project } = await startedPlan();
    await buildTask(editor, 1);
    project.commit('Ticks');
    await dispatch(editor, implement(2));
    project.git('switch', '-q', 'main');
    project.write({ 'upstream.js': '1\n' });
    project.commit('Upstream');
    project.git('rebase', '-q', 'main', 'work');
    await editor.shell(editor.next().command);
    expect(briefOf(project, editor.next().dispatch).match(/^\+\+\+ .*/gm)).toEqual([
      '+++ b/src/f2.js',
      '+++ b/test/f2.test.js',
    ]);
    await dispatch(editor, pass);
    await editor.shell('npm test');
    expect(briefOf(project, editor.next().dispatch)).not.toContain('upstream.js');
  });

  test('a merge conflict is named, with both ways out', async () => {
    const { editor, project } = await startedPlan();
    await dispatch(editor, implement(1));
    project.git('switch', '-q', 'main');
    project.write({ 'src/f1.js': 'other\n' });
    project.commit();
    project.git('switch', '-q', 'work');
    project.run('git', ['merge', 'main']);
    expect(editor.next().missing[0]).toMatch(/merge is in progress.*--continue.*--abort/);
  });
});

describe('what a step and an end say', () => {
  const playbook = (gates) => ({
    '.pawl/playbooks/job.md': `---\nname: job\ndescription: One step.\n---\n## Work\nGates: ${gates}\n\nDo it.\n`,
  });

  test('a step that wants a note and a check names one command', () => {
    const { missing, command } = makeProject({ ...NODE_PROJECT, ...playbook('note, green') }).json('start job');
    expect(missing).toEqual(['Record the result and check: `pawl check --done "NOTE"`.']);
    expect(command).toBe('pawl check');
  });

  test('a run that only planned says how to build the plan', () => {
    const project = makeProject({ ...NODE_PROJECT, ...playbook('artifact plan'), [PLAN_PATH]: planText(1) });
    project.pawl('start job');
    expect(project.pawl(`done ${PLAN_PATH}`).out).toContain(
      `job ended, with no code changed. The plan is saved: \`pawl start ${PLAN_PATH}\``,
    );
  });

  test('a changed file that only shares its name with planning notes is a caveat', () => {
    const project = makeProject({ ...playbook('note'), 'site/progress.md': 'Old\n', 'same/findings.md': 'Same\n' });
    project.pawl('start job');
    project.write({ 'site/progress.md': 'New\n', 'new/findings.md': 'New\n', 'same/findings.md': 'Same\n' });
    project.write({ 'notes/task_plan.md': '# Plan\n', 'notes/progress.md': 'Notes\n' });
    expect(project.json('done over').caveats).toEqual([
      { code: 'unreviewed-files', text: expect.stringContaining('shown new/findings.md, site/progress.md: ') },
    ]);
  });
});

test('a run that ends inside a task plan is told to the user once, and the model is sent back to the plan', async () => {
  const project = makeProject({
    ...NODE_PROJECT,
    '.pawl/playbooks/job.md': '---\nname: job\ndescription: One step.\n---\n## Work\nGates: note\n\nDo it.\n',
  });
  const editor = claudeEditor(project);
  await editor.prompt('Plan it');
  const phases = ['Read: Read it', 'Edit: Edit it', 'Ship: Ship it'].flatMap((phase) => ['--phase', phase]);
  editor.pawl(['plan', 'Cart', '--goal', 'Tidy the cart', ...phases]);
  await editor.shell('pawl start task_plan.md');
  await editor.shell('pawl start job');
  expect(editor.pawl('done over').out).toContain('The run of task_plan.md is still open: `pawl next`.');
  expect((await editor.stop()).notice).toMatch(
    /^Pawl: job ended with no code changed\nPawl: active .* phase-1 · .*Read/m,
  );
  expect((await editor.stop()).notice).not.toContain('job ended');
  const { notice, hold } = await editor.prompt('/pawl:status');
  expect(notice + hold).toMatch(/phase-1: .* ← now\n.*job ended/s);
  expect(notice + hold).not.toContain('<pawl-data>');
  // The plan ends last, so it is the run that the session and a terminal are then shown.
  const { run } = editor.json('abandon');
  expect([editor.json('status').run, project.json('report').run]).toEqual([run, run]);
});
