import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { EMPTY, FIX, SHOP, SUMS, tests } from '../checks/shop.mjs';
import { makeProject, NODE_PROJECT } from '../support/project.mjs';
import { KOREAN_PLAN, PLAN, startedTaskPlan, tick } from './fixtures.mjs';

const saysComplete = (text) => text.replace('in_progress', 'complete');

test('ticks and a check close a phase, and bring exactly one next action', async () => {
  const { project, finish } = await startedTaskPlan();
  const { context } = await finish('Read the retry rules');
  expect(context.match(/^(Next action|Evidence): .*/gm)).toEqual([
    'Next action: Write the loop',
    'Evidence: It is the first open item of Phase 2 (task_plan.md:13). `npm test` passed on this code.',
  ]);
  expect(project.read('task_plan.md')).toBe(
    saysComplete(tick(PLAN, 'Read the retry rules')).replace('pending', 'in_progress'),
  );
});

test('the word complete closes nothing', async () => {
  const { editor, edit, statuses } = await startedTaskPlan();
  expect((await edit(saysComplete)).context).toContain('Not complete: 1 box is open');
  expect(statuses()).toEqual(['unverified', 'pending', 'pending']);
  expect((await edit((text) => tick(text, 'Read'))).context).toBe('');
  expect(editor.pawl(['done', 'It works']).code).toBe(1);
  editor.pawl('verify -- true');
  expect(editor.pawl(['skip', 'no need']).code).toBe(1);
  expect(editor.next()).toMatchObject({ step: { id: 'phase-1', kind: 'unverified' }, command: 'pawl check' });
  await editor.shell('npm test');
  expect(statuses()).toEqual(['complete', 'in_progress', 'pending']);
});

test('each phase needs its own check, but one check closes all that were finished before it', async () => {
  const { editor, edit, finish } = await startedTaskPlan();
  await finish('Read');
  await edit((text) => ['Write', 'Cap', 'Describe'].reduce(tick, text));
  expect(editor.next().step).toMatchObject({ id: 'phase-2', kind: 'unverified' });
  const { context } = await editor.shell('npm test');
  expect(context).toMatch(/Pawl: complete\.[\s\S]*\nNext action: none\nEvidence: All phases are closed \(3\)/);
});

test('changed code needs the project’s tests on that code, and a review at the end', async () => {
  const { editor, edit, finish } = await startedTaskPlan();
  await editor.shell('npm test');
  await editor.write('test/retry.test.js', 'throw new Error("no retry");');
  await edit((text) => text.replaceAll('[ ]', '[x]'));
  editor.pawl('verify -- test -f package.json');
  await editor.shell('npm test');
  expect(editor.pawl(['done', 'One test fails']).out).toContain('failed (exit 1)');
  expect(editor.next().guidance).toContain('Next action: Fix the failure of `npm test`');
  await editor.write('test/retry.test.js', '');
  await finish();
  expect(editor.next().step).toMatchObject({ id: 'final', kind: 'final-review' });
  await editor.agent(editor.next().dispatch, () => 'VERDICT: pass');
  expect(editor.next().state).toBe('complete');
});

test('a failing check, or a ticked file that is not there, must be noted', async () => {
  const plan = PLAN.replace('Read the retry rules', 'Create `docs/rules.md`');
  const { editor, edit } = await startedTaskPlan({ plan, files: { 'test/old.test.js': 'throw new Error("old");' } });
  await editor.shell('npm test');
  await edit((text) => tick(text, 'Create'));
  expect(editor.pawl('verify -- test -f package.json').err).toContain(
    'Open problems: `npm test` fails, docs/rules.md is ticked but does not exist',
  );
  expect(editor.json(['done', 'The old test fails already. The rules went to findings.md.']).step.id).toBe('phase-2');
});

test('a test that failed before the plan began holds up no phase', async () => {
  const old = "require('node:test')('database', () => { throw new Error('old'); });";
  const { editor, edit } = await startedTaskPlan({ files: { 'test/old.test.js': old } });
  for (const items of [['Read'], ['Write', 'Cap'], ['Describe']]) {
    if (items.length > 1) await editor.write('src/retry.js', 'exports.tries = 3;\n');
    await edit((text) => items.reduce(tick, text));
    expect((await editor.shell('pawl check')).output).not.toContain('Fix the failure');
  }
  expect(editor.next()).toMatchObject({ step: { id: 'final' }, caveats: [{ code: 'old-failures' }] });
});

test.each([
  ['a test that guards it', tests(EMPTY, SUMS), []],
  ['a test that passes without it', tests(EMPTY, EMPTY.replace('empty', 'again')), ['not-proven']],
  ['no new test', tests(EMPTY), ['not-proven']],
])('a change with %s goes to its review after one check, and the caveats tell which', async (_, text, codes) => {
  const { editor, edit } = await startedTaskPlan({ base: SHOP });
  await editor.write('src/cart.js', FIX);
  await editor.write('test/cart.test.js', text);
  await edit((plan) => plan.replaceAll('[ ]', '[x]'));
  await editor.shell('pawl check');
  await editor.agent(editor.next().dispatch, () => 'VERDICT: pass');
  expect(editor.next()).toMatchObject({ state: 'complete', caveats: codes.map((code) => ({ code })) });
});

test('under a contract the next action comes with no call to end the report', async () => {
  const { editor, finish } = await startedTaskPlan();
  await editor.shell('pawl contract --way-out Stop', { yes: true });
  const { context } = await finish('Read the retry rules');
  expect(context).toContain('Next action: Write the loop');
  expect(context).not.toContain('End your report');
});

test('a pass of the touched tests is not told as a pass of the suite', async () => {
  const { project, editor, edit } = await startedTaskPlan({ base: SHOP });
  await editor.write('test/retry.test.js', tests(EMPTY));
  await edit((text) => tick(text, 'Read'));
  const { output } = await editor.shell('pawl check');
  const partial = '`pawl check` (touched tests only, not the whole suite)';
  expect(output).toContain(`${partial} passed on this code.`);
  expect(output).toContain('If the user asked for this work too, go on');
  expect(project.read('progress.md')).toContain(partial);
  expect((await editor.shell('pawl resume')).output).toContain(`${partial} exit 0`);
  expect(project.read('progress.md')).not.toContain('npm test');
});

test('with nothing to check, a phase and its run end unverified', async () => {
  const { editor, edit, statuses } = await startedTaskPlan({ base: {} });
  await edit((text) => tick(text, 'Read'));
  editor.pawl(['done', 'Only reading']);
  await edit((text) => text.replaceAll('[ ]', '[x]'));
  editor.pawl('verify -- test -s task_plan.md');
  expect(statuses()).toEqual(['unverified', 'complete', 'complete']);
  expect(editor.next().state).toBe('unverified');
});

test('phases that were complete at the start are inherited, and differences are reported', async () => {
  const plan = saysComplete(PLAN);
  const { project, editor, started } = await startedTaskPlan({ plan });
  expect(started.output).toContain('1 phase inherited as complete, not checked by Pawl: phase-1.');
  expect(started.output).toContain('Phase 1: Study the gateway says complete with 1 box open.');
  expect(editor.json('status').steps.map(({ status }) => status)).toEqual(['inherited', 'open', 'open', 'open']);
  expect(project.read('task_plan.md')).toBe(plan);
});

test('a blocked phase waits, and gives way to one that is under way', async () => {
  const { editor, edit, finish } = await startedTaskPlan();
  await edit((text) => text.replace('in_progress', 'blocked'));
  await finish('Read');
  expect(editor.next()).toMatchObject({ state: 'waiting', step: { id: 'phase-1', kind: 'blocked' } });
  expect(editor.next().guidance).toContain('Next action: Clear what blocks Phase 1');
  await edit((text) => text.replace(/pending\n$/, 'in_progress\n'));
  expect(editor.next().step.id).toBe('phase-3');
});

test('a phase comes after one that it depends on', async () => {
  const { editor, finish } = await startedTaskPlan({
    plan: PLAN.replace('- [ ] Write', 'Depends on: Phase 3\n- [ ] Write'),
  });
  await finish('Read');
  expect(editor.next().step.id).toBe('phase-3');
});

test('a Korean plan gets its proposals and its log in Korean', async () => {
  const { project, editor, finish } = await startedTaskPlan({ plan: KOREAN_PLAN });
  await editor.write('docs/규칙.md', 'a');
  await editor.write('docs/규칙.md', 'b');
  await editor.shell('echo c > docs/shell.md');
  expect((await finish('재시도')).context).toMatch(/\n다음 작업 제안: 반복문 작성\n근거: Phase 2의 첫 미완료 항목/);
  expect(
    project
      .read('progress.md')
      .replace(/^## .*/m, '## DATE')
      .split('\n'),
  ).toEqual([
    ...['# 진행 기록', '', '- 실행 명령: `npm test`', '- 검증 결과: 통과 (exit 0)'],
    ...[
      '- 변경 파일: `docs/shell.md`, `docs/규칙.md`',
      '- 수행 작업: Phase 1: 게이트웨이 조사 (complete)',
      '- 다음 작업 제안: 반복문 작성',
    ],
    '- 제안 근거: Phase 2의 첫 미완료 항목입니다(task_plan.md:13). 현재 코드에서 `npm test` 검증을 통과했습니다.',
    ...['', '## DATE', '- 현재 단계: Phase 2: 재시도 구현', ''],
  ]);
  expect((await finish('반복문', '변경')).context).toContain(
    '\n다음 작업 제안: 없음\n근거: 3개 단계가 모두 끝났습니다.',
  );
});

test.each([
  ['a new goal', (text) => text.replace('Retry failed payments', 'Refund everyone'), 'Goal is now: Refund everyone'],
  ['a new phase', (text) => `${text}\n### Phase 4: Deploy\n- [ ] Push\n`, 'Added: Phase 4: Deploy'],
  [
    'other work under an old number',
    (text) => text.replace('Release notes', 'Drop the database'),
    'Replaced "Release notes"',
  ],
])('%s needs the user’s yes', async (_, change, said) => {
  const { editor, edit } = await startedTaskPlan();
  expect((await edit(change)).context).toContain(said);
  expect(editor.pawl('approve').code).toBe(1);
  expect(editor.next().state).toBe('waiting');
  await edit(() => PLAN);
  expect(editor.next().state).toBe('active');
  await edit(change);
  await editor.prompt('/pawl:approve');
  await edit((text) => `${text}\n## Decisions\n- One\n`);
  expect(editor.next()).toMatchObject({ state: 'active', step: { id: 'phase-1' } });
  await edit((text) => text.replace('twice', 'ever'));
  expect(editor.next().state).toBe('waiting');
});

test('more boxes, a corrected name and a rewrapped goal need nobody', async () => {
  const { editor, edit } = await startedTaskPlan();
  const changed = await edit((text) =>
    text
      .replace('- [ ] Cap', '- [ ] Log it\n- [ ] Cap')
      .replace('Release notes', 'Release note')
      .replace(' without', '\nwithout'),
  );
  expect([changed.context, editor.next().state]).toEqual(['', 'active']);
});

test('an unfinished phase cannot be deleted away', async () => {
  const { editor, edit } = await startedTaskPlan();
  await edit((text) => text.slice(0, text.indexOf('### Phase 3')));
  expect(editor.next()).toMatchObject({ state: 'waiting', step: { id: 'phase-3', kind: 'ruling' } });
  await edit(() => PLAN);
  expect(editor.next().step.id).toBe('phase-1');
});

test('ticks and finished phases that vanish are warned of once, whoever wrote the file', async () => {
  const { project, editor, finish } = await startedTaskPlan();
  await finish('Read', 'Write');
  const good = project.read('task_plan.md');
  project.write({ 'task_plan.md': PLAN });
  expect((await editor.prompt('Go on')).context).toContain(
    '2 ticks and the finished phase-1 vanished from task_plan.md. A write may have undone another',
  );
  expect((await editor.prompt('Go on')).context).toBe('');
  project.write({ 'task_plan.md': good });
  expect(editor.next().step.id).toBe('phase-2');
  expect(editor.next().warnings).toBeUndefined();
});

test('a plan that is deleted is missed, and the run goes on when it is back', async () => {
  const { project, editor } = await startedTaskPlan();
  rmSync(join(project.root, 'task_plan.md'));
  expect((await editor.shell('ls')).context).toContain('task_plan.md is gone');
  project.write({ 'task_plan.md': PLAN });
  expect(editor.next().step).toMatchObject({ id: 'phase-1', kind: 'step' });
});

test('a playbook can run inside a phase', async () => {
  const { editor } = await startedTaskPlan();
  expect(editor.pawl(['start', 'bug-fix', 'A crash']).code).toBe(0);
  expect((await editor.start('compact')).context).toMatch(/A crash[\s\S]*Goal: Retry failed payments/);
  editor.pawl('abandon');
  expect(editor.next().step.id).toBe('phase-1');
});

test('the CLI alone runs a plan, from any folder, and restores it', () => {
  const project = makeProject({ ...NODE_PROJECT, 'task_plan.md': PLAN });
  const inside = { cwd: 'test' };
  project.pawl('start task_plan.md', inside);
  project.write({ 'task_plan.md': tick(PLAN, 'Read') });
  expect(project.pawl('verify -- npm test', inside).err).toContain('Next action: Write the loop');
  expect(project.pawl('resume', inside).out).toContain(
    'Goal: Retry failed payments without charging twice.\nPhase: Phase 2',
  );
  expect(project.json('next', inside)).toEqual(project.json('next'));
  expect(project.git('status', '--short')).toBe('M task_plan.md\n?? progress.md');
});

test('a phase with no place for a status is not taken for one that vanished', async () => {
  const { editor, edit } = await startedTaskPlan({ plan: '## Phase 1: A\nText.\n## Phase 2: B\nText.\n' });
  await editor.shell('npm test');
  expect(editor.json('done read').step.id).toBe('phase-2');
  await edit((text) => `## Goal\nLearn.\n${text}`);
  expect(editor.next()).toMatchObject({ state: 'active' });
  expect(editor.next().warnings).toBeUndefined();
  await edit((text) => text.replace('Learn.', 'Learn.\n\nAlso deploy.'));
  expect(editor.next().state).toBe('waiting');
});
