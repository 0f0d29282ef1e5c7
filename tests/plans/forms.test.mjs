import { describe, expect, test } from 'vitest';
import { requirementsOf } from '../../src/features/plans/lint/requirements.ts';
import { readDocument } from '../../src/features/plans/read/document.ts';
import { ticked } from '../../src/features/plans/read/other-tools.ts';
import { workOf } from '../../src/features/plans/work.ts';
import { readTaskPlan } from '../../src/features/task-plans/read-task-plan.ts';
import { documents, fence, found, read } from '../lint/documents.mjs';
import { FORMS } from './samples.mjs';

const titles = (text, path = 'tasks.md') => read(text, { path }).tasks.map(({ title }) => title);

describe.each(Object.entries(FORMS))('%s', (path, write) => {
  test('is a plan with no error, however it was saved', () => {
    const text = write([1, 2], [1]);
    expect(documents.kindOf(path, text)).toBe('plan');
    expect(found(text, { path }).filter((each) => each.startsWith('error'))).toEqual([]);
    expect(read(`\ufeff${text.replaceAll('\n', '\r\n')}`, { path })).toEqual(read(text, { path }));
  });

  test('what is done is no work', () => {
    const work = workOf(read(write([1, 2], [1]), { path }));
    expect(work.map(({ text }) => text.includes('f2'))).toEqual([true]);
    expect(workOf(read(write([1, 2], [1, 2]), { path }))).toEqual([]);
  });
});

test('tests and their code are one task, whichever comes first and whatever is ticked', () => {
  const first =
    '## Phase 1: Setup\n- [ ] T001 A\n## Phase 2: Tests First (TDD)\n- [ ] T002 B\n## Phase 3: Core\n- [ ] T003 C\n';
  expect(titles(first)).toEqual(['Phase 1: Setup', 'Phase 2: Tests First (TDD); Phase 3: Core']);
  const after = '## 1. Core\n- [x] 1.1 A\n## 2. Tests\n- [ ] 2.1 B\n## 3. Docs\n- [ ] 3.1 C\n';
  expect(titles(after)).toEqual(['Core; Tests', 'Docs']);
});

test('sub-items belong to their item, and a long flat list is split evenly', () => {
  const nested = '- [-] 1. Store\n- [ ] 1.1 Model\n  - Fields\n- [ ]* 1.2 Tests\n- [ ] 2. Serve\n  - Route\n';
  expect(read(nested, { path: 'tasks.md' }).tasks.map(({ boxes }) => boxes)).toEqual([[1, 2, 4], [5]]);
  const flat = Array.from({ length: 14 }, (_, n) => `- [ ] Item ${n}\n`).join('');
  expect(read(flat, { path: 'tasks.md' }).tasks.map(({ boxes }) => boxes.length)).toEqual([7, 7]);
  const headed = '## Phase 1\n### T001 ✅ A\n## Phase 2\n### T002 B\nText.\n';
  expect(read(headed).tasks.map(({ done }) => done)).toEqual([true, false]);
});

test('each form is ticked in its own way', () => {
  expect(['- [-] 1. A', '- [ ]* 1.2 B', '    status: "in_progress"'].map(ticked)).toEqual([
    '- [x] 1. A',
    '- [x]* 1.2 B',
    '    status: "completed"',
  ]);
});

test('a GSD task gives its files and its check, and a checkpoint is for the user', () => {
  const task = (verify, type = 'auto') =>
    `<task type="${type}">\n<name>A</name>\n<files>a.go, b.go</files>\n<verify>${verify}</verify>\n</task>\n`;
  const { tasks } = read(
    `<tasks>\n${task('<automated>cd a &amp;&amp; go test ./...</automated>')}${task('npm test passes with no errors')}${task('', 'checkpoint:decision')}</tasks>\n`,
  );
  expect(
    tasks.map(({ checks, forUser, files }) => [checks.map(({ command }) => command), forUser, files.length]),
  ).toEqual([
    [['cd a && go test ./...'], false, 2],
    [[], false, 2],
    [[], true, 2],
  ]);
});

test('a plan-mode list of files is one task, and numbered sections under a heading of files are work', () => {
  const path = '/home/a/.claude/plans/a.md';
  const list =
    '# Slugs\n\n## Changes\n\n1. `src/slug.js`: add slug\n2. `test/slug.test.js`: test it\n3. README: say so\n';
  expect(titles(list, path)).toEqual(['Slugs']);
  const sections = '# A\n\n## Rationale\n\nWhy.\n\n## Files to change\n\n### 1. Types\n\nA.\n\n### 2. Handler\n\nB.\n';
  expect(titles(sections, path)).toEqual(['Types', 'Handler']);
});

describe('a command is a gate only when it plainly is a check', () => {
  const task = (rest, id = 1) =>
    `### Task ${id}: A\n\n**Step 1: Implement**\n\n${fence('js', 'one();')}\n\n**Step 2: Check**\n\n${rest}\n`;
  const checks = (rest) => read(task(rest)).tasks[0].checks.map(({ command }) => command);

  // These lines are only read, and never run.
  test.each([
    'test "$status" -eq 0',
    'pytest $FILES',
    'the full test suite',
    'npm test and check that it passes',
    'npm test -- "unclosed',
    'npx prisma migrate reset --force',
    'npm run db:push',
    'python manage.py migrate',
    'alembic upgrade head && pytest',
    'psql -f schema.sql',
    'node scripts/seed-test-users.js',
    'npm run build && npm run deploy:staging',
    'kubectl rollout restart deployment/test',
    'node check.js /tmp/made-earlier.json',
  ])('not %s', (line) => expect(checks(`Run: \`${line}\`\nExpected: PASS`)).toEqual([]));

  test.each([
    'set +e\nbash greet.sh\nstatus=$?\ntest "$status" -eq 0',
    'check_one() {\n  make test\n}\ncheck_one',
    'assert_exit 0 ./test.sh',
    'shop order create "Test order"',
  ])('not the block %s', (code) => expect(checks(fence('bash', code))).toEqual([]));

  test.each([
    'pytest tests/test_migrations.py',
    'cargo build --release',
    'cd db && go test ./...',
    'npm run test:db',
    "awk '{ exit $1 }' a.txt && make test",
    'PYTHONPATH=$PWD pytest -k "a and b"',
  ])('%s is one', (line) => expect(checks(`Run: \`${line}\`\nExpected: PASS`)).toEqual([line]));

  test('a red that work in words follows is no gate, and that work goes to the stronger model', () => {
    const text = task('Run: `npm test -- a`\nExpected: FAIL\n\n**Step 3: Export it**\n\nRun: `npm run types`');
    expect(read(text).tasks[0]).toMatchObject({
      checks: [{ command: 'npm run types', expect: 'pass' }],
      reds: ['npm test -- a'],
      leavesRed: false,
      spelledOut: false,
    });
  });

  test('a task that ends on a red is built with the next', () => {
    const text = task('Run: `npm test`\nExpected: FAIL') + task('Run: `npm test`', 2) + task('Run: `npm test`', 3);
    expect(workOf(read(text)).map(({ ids }) => ids)).toEqual([['1', '2'], ['3']]);
  });

  test.each(['src/PriceTest.cpp', 'src/PriceTests.m', 'a.specs.js', 'a.test.helper.ts', 'test_utils/a.py'])(
    'a task that only creates %s may end on a red',
    (path) => {
      const runs = 'Run: `npm run types`\nExpected: PASS\n\nRun: `npm test`\nExpected: FAIL';
      const text = `### Task 1: Price\n\n**Files:**\n- Create: \`${path}\`\n\n${runs}\n`;
      expect(read(text).tasks[0].leavesRed).toBe(true);
    },
  );

  test('lines of a script that only look like fences close nothing', () => {
    const script = fence('bash', "sed -i '/^## Usage/a\\\n```text\\\nshop list\\\n```\\\n' README.md");
    expect(found(task(script)).join()).not.toContain('fence');
  });
});

test('a requirement under a heading has the text of its section', () => {
  const text =
    '# Needs\n\n### Requirement 1\n\n#### Criteria\n\n1. WHEN paid THEN ship\n\n### Requirement 2\n\nRefund.\n';
  expect(requirementsOf(readDocument(text))).toEqual([
    { id: '1', text: '1. WHEN paid THEN ship' },
    { id: '2', text: 'Refund.' },
  ]);
});

test('phases with one title stay apart', () => {
  const log = '# Log\n\n## Monday\n\n### Phase A: Build\n- [x] one\n\n## Tuesday\n\n### Phase A: Build\n- [ ] two\n';
  expect(readTaskPlan(log).phases.map(({ status }) => status)).toEqual(['complete', 'pending']);
});

test('a plan past the limit is refused before it is parsed', () => {
  expect(() => read('- [ ] a\n'.repeat(150_001))).toThrow('150,000 lines');
});

test('boxes under a last heading of to-dos are the work, and the sections before them its context', () => {
  const plan = read('# Shop\n\n## 1. Model\n\nUse cents.\n\n### To-dos\n\n- [x] Store prices\n- [ ] Show prices\n');
  expect(plan.tasks).toMatchObject([{ title: 'Store prices; Show prices', boxes: [10], done: false }]);
  expect(plan.preamble).toContain('Use cents.');
});
