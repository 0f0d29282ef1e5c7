import { execFile } from 'node:child_process';
import { appendFileSync, readFileSync, symlinkSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { rewriteFile } from '../../src/system/files.ts';
import { makeProject, NODE_PROJECT, PAWL, scratch } from '../support/project.mjs';
import { PLAN, startedTaskPlan, tick } from './fixtures.mjs';

/** The file's bytes once its first open phase has closed. */
function afterOnePhase(plan) {
  const project = makeProject({ 'task_plan.md': plan });
  project.pawl('start task_plan.md');
  project.pawl('verify -- test -s task_plan.md');
  project.pawl('done finished');
  return readFileSync(join(project.root, 'task_plan.md'));
}

// `{a>b}` is `a` before and `b` after.
test.each([
  ['heading ends', '### Phase 1: A — `{in_progress>complete}`\n### Phase 2: B — `{not_started>in_progress}`'],
  [
    'the file’s own spelling',
    '## Phases\n- [completed] A\n- [{in progress>completed}] B\n- [{pending>in progress}] C\n',
  ],
  [
    'a table beside headings',
    '| Phase | Status |\n|--|--|\n| Phase 1 | {🔄 In Progress>✅ Complete} |\n| Phase 2 | {⏳ Pending>🔄 In Progress} |\n\n## Phase 1: A\nStatus: {WIP>COMPLETE} (since May)\n## Phase 2: B\n',
  ],
  ['a phase’s own box', '## Phases\n- [{ >x}] Phase 1: A\n  - [x] a\n- [ ] Phase 2: B\n'],
  ['Chinese words', '## 阶段 1：甲\n**状态**：{进行中>已完成}\n## 阶段 2：乙\n**状态**：{待开始>进行中}\n'],
  [
    'a mark, CRLF and decomposed Korean',
    '\ufeff## Phase 1: 조사 [{pending>complete}]  \r\n## Phase 2: 구현\r\n- 상태: {pending>in_progress}\r\n'.normalize(
      'NFD',
    ),
  ],
  ['boxes alone, by writing nothing', '## Phase 1: A\n- [x] a\nStatus: {pending>complete}\n## Phase 2: B\n- [ ] b\n'],
])('writes a status in %s', (_, text) => {
  const side = (n) => text.replace(/\{(.*?)>(.*?)\}/g, `$${n}`);
  expect(afterOnePhase(side(1)).toString()).toBe(side(2));
});

test('bytes that are not UTF-8 are left alone', () => {
  const plan = (status) => Buffer.from(`caf\xe9\n## Phase 1: A\nStatus: ${status}\n`, 'latin1');
  expect(afterOnePhase(plan('pending'))).toEqual(plan('complete'));
});

test('progress.md keeps its text and its CRLF, and a link is not followed', async () => {
  const { project, editor } = await startedTaskPlan({ files: { 'progress.md': '# Log\r\nmine' } });
  await editor.write('a.js', '');
  await editor.stop();
  expect(project.read('progress.md')).toBe('# Log\r\nmine\r\n- Changed files: `a.js`\r\n');

  const linked = await startedTaskPlan();
  symlinkSync('package.json', join(linked.project.root, 'progress.md'));
  await linked.editor.write('a.js', '');
  await linked.editor.stop();
  expect(linked.project.read('package.json')).toBe(NODE_PROJECT['package.json']);
});

test('a person’s edit in the middle of Pawl’s survives, and a dead writer’s lock is no obstacle', () => {
  const folder = scratch();
  const path = join(folder, 'task_plan.md');
  writeFileSync(path, 'pending\n');
  writeFileSync(join(folder, 'plan-lock-0'), '');
  utimesSync(join(folder, 'plan-lock-0'), 1, 1);
  const edits = ['mine\n'];
  rewriteFile(path, folder, (bytes) => {
    appendFileSync(path, edits.pop() ?? '');
    return Buffer.from(bytes.toString().replace('pending', 'complete'));
  });
  expect(readFileSync(path, 'utf8')).toBe('complete\nmine\n');
});

test('concurrent updates by Pawl and by a person all survive', async () => {
  const project = makeProject({ ...NODE_PROJECT, 'task_plan.md': PLAN });
  project.pawl('start task_plan.md');
  project.write({ 'task_plan.md': tick(PLAN, 'Read') });
  const lines = [];
  const person = setInterval(() => {
    lines.push(`note ${lines.length}`);
    for (const file of ['task_plan.md', 'progress.md']) appendFileSync(join(project.root, file), `${lines.at(-1)}\n`);
  }, 20);
  const files = ['package.json', 'run-tests.js', 'test', '.git'];
  const options = { cwd: project.root, env: project.env };
  await Promise.all(
    files.map((file) => promisify(execFile)(PAWL, ['verify', '--', 'test', '-e', file], options)),
  ).finally(() => clearInterval(person));
  const [plan, progress] = [project.read('task_plan.md'), project.read('progress.md')];
  for (const text of [plan, progress]) expect(new Set(text.match(/^note \d+$/gm))).toEqual(new Set(lines));
  for (const file of files) expect(progress).toContain(`\`test -e ${file}\``);
  expect(plan.match(/(?<=Status:\*\* )\w+/g)).toEqual(['complete', 'in_progress', 'pending']);
});
