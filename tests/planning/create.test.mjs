import { readdirSync } from 'node:fs';
import { expect, test } from 'vitest';
import { claudeEditor } from '../support/claude-editor.mjs';
import { makeProject, NODE_PROJECT } from '../support/project.mjs';
import { PLAN, tick } from './fixtures.mjs';

const FILES = ['task_plan.md', 'findings.md', 'progress.md'];
const headings = (text) => text.match(/^##? .*/gm);

test('creates the three files at the top from any folder, ready to run', () => {
  const project = makeProject();
  const phases = ['Study: Read the rules; List the cases', 'Build', 'Check: Run the tests'].flatMap((phase) => [
    '--phase',
    phase,
  ]);
  expect(
    project.json(['plan', 'Retry', '--goal', 'Retry failed payments.', ...phases], { cwd: 'test' }).created,
  ).toEqual(FILES);
  expect(project.read('task_plan.md')).toContain(
    '### Phase 1: Study\n- [ ] Read the rules\n- [ ] List the cases\n- Status: in_progress',
  );
  expect(project.json('lint task_plan.md').files[0]).toMatchObject({
    findings: [],
    phases: [{ status: 'in_progress' }, { title: 'Phase 2: Build', status: 'pending' }, { status: 'pending' }],
  });
  project.pawl('start task_plan.md');
  project.write({ 'task_plan.md': ['Read', 'List'].reduce(tick, project.read('task_plan.md')) });
  project.pawl('verify -- npm test');
  expect(project.read('task_plan.md')).toContain('## Current Phase\nPhase 2 <!--');
  expect(project.pawl('plan').out).toBe('task_plan.md: 1 of 3 phases marked complete (33%)\n');
});

test('a Korean title gives the Korean templates, and keeps its letters in the id', () => {
  const project = makeProject();
  const { id, created } = project.json(['plan', '결제/재시도 개선!'.normalize('NFD'), '--new']);
  expect(id).toMatch(/^\d{4}-\d\d-\d\d-결제-재시도-개선$/);
  const [plan, findings, progress] = created.map(project.read);
  expect(headings(plan)).toEqual(['# 작업 계획', '## 목표', '## 현재 단계', '## 단계', '## 결정', '## 오류']);
  expect(plan).toContain('- 상태: in_progress');
  expect(headings(findings)).toEqual(['# 발견 사항', '## 조사 결과', '## 기술적 결정 근거', '## 미해결 질문']);
  for (const label of [
    '# 진행 기록',
    '현재 단계',
    '수행 작업',
    '변경 파일',
    '실행 명령',
    '검증 결과',
    '오류',
    '다음 작업 제안',
    '제안 근거',
  ])
    expect(progress).toContain(label);
});

test.each([
  ['the top', 'task_plan.md', /^task_plan\.md$/],
  ['another folder', 'docs/task_plan.md', /^docs\/task_plan\.md$/],
  ['a folder per job', '.planning/old/task_plan.md', /^\.planning\/[\d-]+new-job\/task_plan\.md$/],
  ['a folder per job elsewhere', 'planning/old/task_plan.md', /^planning\/[\d-]+new-job\/task_plan\.md$/],
])('reuses a layout with plans in %s, and overwrites nothing', (_, existing, expected) => {
  const project = makeProject({ [existing]: PLAN });
  expect(project.json(['plan', 'New job']).plan).toMatch(expected);
  expect(project.json(['plan', 'New job']).created).toEqual([]);
  expect(project.read(existing)).toBe(PLAN);
});

test('the folder is a setting that hooks obey, and runtime state stays out of git', async () => {
  const project = makeProject({ ...NODE_PROJECT, '.pawl/config.yaml': 'planningFolder: notes/work\n' });
  const editor = claudeEditor(project);
  await editor.shell('pawl plan Retry --id retry && pawl start notes/work/retry/task_plan.md');
  await editor.write('a.js', '');
  await editor.stop();
  expect(project.read('notes/work/retry/progress.md')).toContain('`a.js`');
  expect(project.git('status', '--short')).toBe('?? a.js\n?? notes/');
});

test('bad input is refused, and nothing is written', () => {
  const project = makeProject({ 'a.md': '' });
  const ids = ['two words', 'a/b', 'a\\b', '..', ''].map((id) => ['T', '--id', id]);
  for (const args of [...ids, ['T', '--lang', 'xx'], ['T', '--phase', 'Only one'], [' '], ['--goal', 'No title']])
    expect(project.pawl(['plan', ...args]).code, args.join()).toBe(2);
  project.write({ '.pawl/config.yaml': 'planningFolder: ../outside\n' });
  expect(project.pawl('plan T').err).toContain('outside the project');
  expect(readdirSync(project.root).sort()).toEqual(['.git', '.pawl', 'a.md']);
});

test('a mistyped id is an error, and never another plan', () => {
  const project = makeProject({ 'task_plan.md': PLAN, '.planning/retry/task_plan.md': PLAN });
  expect(project.pawl('plan --id rerty')).toMatchObject({
    code: 2,
    err: expect.stringContaining('Did you mean retry?'),
  });
  expect(project.pawl('start .planning/rerty/task_plan.md').code).toBe(2);
  expect(project.json('status').state).toBe('none');
  expect(project.json('plan --id retry').plans.map(({ plan }) => plan)).toEqual(['.planning/retry/task_plan.md']);
});

test('a title stays text, and its secrets are not stored', () => {
  const project = makeProject({}, { init: false });
  project.pawl(['plan', `<!-- x\n### Phase 9: Y ghp_${'aB3'.repeat(12)}`]);
  expect(project.json('lint task_plan.md').files[0]).toMatchObject({ findings: [], phases: { length: 3 } });
});
