import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { planText } from '../support/plans.mjs';
import { fence, found, lint, read, taskWith, titled } from './documents.mjs';

const ids = (text, options) => read(text, options).tasks.map(({ id }) => id);
const CODE = fence('js', 'export const one = 1;');

describe('tasks', () => {
  test.each([
    ['# Task 1: Parse', '1'],
    ['##### TASK 12 - Parse', '12'],
    ['## Task A1 — Parse', 'A1'],
    ['### Task 5b: Parse', '5b'],
    ['### Task 1.1: Parse', '1.1'],
    ['### Task 5 (A5): Parse', '5'],
    ['### Task B: Parse', 'B'],
    ['### Task 3. Parse', '3'],
    ['### Task 3 Parse', '3'],
    ['### **Task 3: Parse**', '3'],
    ['### ✅ Task 3: Parse', '3'],
    ['### Phase 2, Task 3: Parse', '3'],
    ['## 任务 4：Parse', '4'],
    ['## 任务四：Parse', '四'],
    ['## 작업 2: Parse', '2'],
    ['### タスク１：Parse', '1'],
    ['Task 7: Parse\n---', '7'],
  ])('%s', (heading, id) => {
    expect(lint(`${heading}\n\nText.\n`).tasks).toEqual([{ id, title: 'Parse', line: 1 }]);
  });

  test('headings about tasks are not tasks', () => {
    const text =
      '## Tasks\n## Task overview\n## Task 10: Audit\n### Task 10 audit results\n<!--\n## Task 11: Old\n-->\n';
    expect(ids(text)).toEqual(['10']);
  });

  test('a last task one level too high still stops at the self-review', () => {
    expect(read('## Task 1: A\n# Task 2: B\nx\n## Self-review\ny').tasks[1].endLine).toBe(3);
  });

  test('a rule on the first line is no front matter', () => {
    expect(ids('---\n\n### Task 1: A\n\n---\n\n### Task 2: B\n')).toEqual(['1', '2']);
  });

  test('only a whole title or a plain verdict strikes a task out', () => {
    const titles = ['~~Old~~', 'Old (skipped)', 'Old [DROPPED]', 'Rename ~~old~~', 'List orders (cancelled)'];
    expect(titles.map((title) => read(`### Task 1: ${title}\n`).tasks[0].struck)).toEqual([
      true,
      true,
      true,
      false,
      false,
    ]);
  });

  test.each([
    '- Step\n\n  ```js\n  one();\n\n### Task 2: B\n\n~~~js\ntwo();\n```\n',
    '```js\none();\n\n### Task 2: B\n\n```\nnpm test\n```\n',
  ])('a fence of the next task does not close %j', (rest) => {
    expect(ids(`### Task 1: A\n\n${rest}`)).toEqual(['1', '2']);
    expect(found(`### Task 1: A\n\n${rest}`)).toContain('error markdown/unclosed-fence');
  });

  test('groups and struck-out tasks', () => {
    const text =
      '## Phase 1\n### Task 1: All\n#### Task 1.1: A\nx\n## Part B\n### ~~Task 2: B~~ — **SKIPPED**\nTBD\n### Task 3: Skipped files\n';
    expect(read(text).tasks.map(({ id, struck, endLine }) => [id, struck, endLine])).toEqual([
      ['1.1', false, 4],
      ['2', true, 7],
      ['3', false, 9],
    ]);
    expect(found(text)).not.toContain('error marker');
  });

  test('the last task stops at the closing sections, and not at a rule under a paragraph', () => {
    const [task] = read('### Task 1: A\nFirst.\n---\n#### Notes\nSecond.\n\n## Self-review\nNo TBD.\n').tasks;
    expect(task.text).toBe('### Task 1: A\nFirst.\n---\n#### Notes\nSecond.\n');
  });

  test.each([
    ['tildes', '~~~md\n### Task 9: No\n```\n~~~'],
    ['four backticks', '````md\n```js\nx\n```\n### Task 9: No\n````'],
    ['indented', '- Step\n\n  ```md\n  ### Task 9: No\n  ```'],
    ['nested at equal length', '```markdown\n```js\nx\n```\n### Task 9: No\n```'],
    ['indented, with its code at the margin', '1. Step\n   ```md\n### Task 9: No\n   ```'],
  ])('a heading in a fence is no task: %s', (_, block) => {
    const text = `### Task 1: A\n\n${block}\n\nEnd of one.\n\n### Task 2: B\n`;
    expect(ids(text)).toEqual(['1', '2']);
    expect(read(text).tasks[0].text).toContain('End of one.');
    expect(found(text).filter((each) => each.startsWith('error'))).toEqual([]);
  });

  test('an unclosed fence is an error at its own line, and hides no task', () => {
    const { tasks, findings } = lint(
      `### Task 1: A\n\n\`\`\`bash\nnpm test\n\n### Task 2: B\n\n${CODE}\n\n### Task 3: C\n`,
    );
    expect(tasks.map(({ id }) => id)).toEqual(['1', '2', '3']);
    expect(findings.filter(({ severity }) => severity === 'error')).toMatchObject([
      { rule: 'markdown/unclosed-fence', line: 3 },
    ]);
  });

  test("a task's text keeps the author's characters", () => {
    const code = fence('js', `const gap = '\u00a0${'한'.normalize('NFD')}';`);
    expect(read(taskWith(titled('Implement', code))).tasks[0].text).toContain(code);
  });
});

test('files', () => {
  const files = [
    '- Create: `a/new.ts`, `a/other.ts` (beside `a/old.ts`)',
    '* modify — `b/old.py:10-20`',
    '- Move: `c/from.rs` → `c/to.rs`',
    '- Do not modify: `d/frozen.go`',
    '- **Delete:** e/gone.js',
    '- 创建：`f/新.ts`',
    '- 테스트: `g/a.test.ts`',
    '- Modify: `app/(shop)/[id]/page.tsx` — calls `load()`',
  ].join('\n');
  expect(read(taskWith('', { files })).tasks[0].files.map(({ verb, path }) => `${verb} ${path}`)).toEqual([
    ...['create a/new.ts', 'create a/other.ts', 'modify b/old.py', 'delete c/from.rs', 'create c/to.rs'],
    ...[
      'read d/frozen.go',
      'delete e/gone.js',
      'create f/新.ts',
      'test g/a.test.ts',
      'modify app/(shop)/[id]/page.tsx',
    ],
  ]);
  expect(read('## Task 1: A\n**Files:** Create `a.js`; Modify `b.js`\n').tasks[0].files).toEqual([
    { verb: 'create', path: 'a.js' },
    { verb: 'modify', path: 'b.js' },
  ]);
});

describe('checks', () => {
  const after = (rest) =>
    read(`### Task 1: A\n\n**Step 1: Implement**\n\n${CODE}\n\n**Step 2: Check**\n\n${rest}\n`).tasks[0];

  test.each([
    ['Run: `npm test`\nExpected: PASS, 0 failed', ['pass npm test']],
    ['**Run:** `npm test` Expected: no failures', ['pass npm test']],
    ['Run: pytest -q\nExpected: FAIL with ImportError', []],
    ['Run:\n\n```\n./check.sh\n```\n\nExpected: exit code 2', []],
    ['Run `go test ./...`; expected result is pass.', ['pass go test ./...']],
    ['运行：`cargo test`\n预期：失败', []],
    ['실행: `pnpm test`\n예상: 통과', ['pass pnpm test']],
    ['実行: `grep -rn old src`\n期待: 出力なし', ['nothing grep -rn old src']],
    ['Run: `npm test`\nExpected before implementation: FAIL', ['pass npm test']],
    ['Run: `npm test`\nExpected: FAIL\n\nRun: `npm test`\nExpected: PASS', ['pass npm test']],
    ['Run: `npm ci && npm test && git commit -am "a && b"`', ['pass npm test']],
    [
      fence('bash', 'cd web\nnpm install\nnpm test -- \\\n  price\nrg old src # Expected: no matches'),
      ['pass cd web && npm test -- price', 'nothing cd web && rg old src'],
    ],
    [fence('console', '$ npm test\nok 3 tests'), ['pass npm test']],
    [fence('bash', 'git add -A\ngit commit -m "$(cat <<\'EOF\'\nAdd it\n\nnpm test passes\nEOF\n)"'), []],
    ['Run: `mkdir -p out`\n\nRun: `npx prettier --write .`', []],
    ['Run: `mkdir -p out && node cli.js out`', ['pass mkdir -p out && node cli.js out']],
    ['Run: `echo 1 | node cli.js`', ['pass echo 1 | node cli.js']],
    ['Run: `npm test -- deploy`', ['pass npm test -- deploy']],
    ['Run: `npm test`\nExpected: the failing test now passes', ['pass npm test']],
    ['Run: `npm test`\nExpected: 2 passed, 1 failed', []],
    ['Do not run `npm run build` here.', []],
  ])('%s', (rest, wanted) => {
    const { checks, unjudged } = after(rest);
    expect([checks.map(({ command, expect }) => `${expect} ${command}`), unjudged]).toEqual([wanted, []]);
  });

  test.each([
    'npm run dev',
    'npx vitest --watch',
    'node tool.js <user-id>',
    'cd /Users/someone/shop && npm test',
    'git diff --stat',
    'curl localhost:3000/health',
    'grep -c old src/a.js',
  ])('an exit code cannot judge %s', (command) => {
    expect(after(`Run: \`${command}\`\nExpected: looks right`)).toMatchObject({ checks: [], unjudged: [command] });
  });

  test('only those after the last code count, and a note in the README is no code', () => {
    const text = `### Task 1: A\n\n**Step 1: Fail**\n\nRun: \`npm run a\`\nExpected: FAIL\n\n**Step 2: Implement**\n\n${CODE}\n\nRun: \`npm run b\`\n\n**Step 3: Document**\n\n${fence('markdown', '# One')}\n`;
    expect(read(text).tasks[0].checks).toEqual([{ command: 'npm run b', expect: 'pass' }]);
  });

  test('a failure that work in words follows is not the result', () => {
    const text = '### Task 1: A\n\n- [ ] Run: `npm test`\n  Expected: FAIL\n- [ ] Zaimplementuj parser.\n';
    expect(read(text).tasks[0]).toMatchObject({ checks: [], spelledOut: false, boxes: [3, 5] });
  });
});

test('a task gets the interfaces that it uses, and no others', () => {
  const task = (id, interfaces, body = '') => `### Task ${id}: T${id}\n\n**Interfaces:**\n${interfaces}\n\n${body}\n`;
  const { tasks } = read(
    task(1, '- Produces: `parsePrice(text): number`') +
      task(2, '- Produces: `formatPrice(cents): string`') +
      task(3, '- Consumes: the formatter of Task 2\n- Produces: `showCart()`') +
      task(4, '- Produces: nothing', fence('js', 'parsePrice("1");')),
  );
  expect(tasks.map(({ needs }) => needs)).toEqual([
    ...['', '', 'Task 2: T2\n- Produces: `formatPrice(cents): string`'],
    'Task 1: T1\n- Produces: `parsePrice(text): number`',
  ]);
});

test('the preamble has the header and the constraints, wherever they stand', () => {
  const { goal, preamble } = read(
    '# Shop\n\n> **For agentic workers:** use a skill.\n> Really.\n\n**目标：** Sell\nthings.\n\n## Tasks\n\n### Task 1: A\n\n## Constraints\n\n- No network.\n\n## Self-review\n\nFine.\n',
  );
  expect([goal, preamble]).toEqual([
    'Sell things.',
    '# Shop\n\n**目标：** Sell\nthings.\n\n## Constraints\n\n- No network.',
  ]);
});

describe("a plan from an editor's plan mode", () => {
  const titles = (text) =>
    read(text, { path: '/home/user/.claude/plans/calm-otter.md' }).tasks.map(({ title }) => title);

  test.each([
    [
      '# Plan\n\n## Context\n\n1. It is slow.\n\n## Steps\n\n1. **Cache it**: in `a.js`\n   1. Deeper\n2. Log it\n\n## Verification\n\n1. Run it\n',
    ],
    ['# Plan\n\n## Context\n\nSlow.\n\n## Changes\n\n### 1. Cache it\n\nx\n\n### 2. Log it\n\ny\n'],
    ['# Plan\n\n## Cache it\n\nx\n\n## Log it\n\ny\n\n## Files to modify\n\n- a.js\n\n## Risks\n\nFew.\n'],
    ['Plan:\n\n- Cache it\n- Log it\n'],
  ])('%s', (text) => {
    expect(titles(text)).toEqual(['Cache it', 'Log it']);
    expect(found(text)).toContain('error plan/no-tasks');
  });
});

test('a file as people save it reads as the clean one', () => {
  const korean =
    '### 작업 3: 합계\n\n**파일:**\n- 수정: `src/합계.js`\n\n- [ ] **단계 1: 구현**\n\n적절한 예외 처리를 추가한다.\n\n실행: `npm test`\n예상: 통과\n';
  const clean = `${planText(2)}\n${korean}`;
  const changes = [
    (text) => text.replaceAll('\n', '\r\n'),
    (text) => `\ufeff${text}`,
    (text) => text.replace(/^- /gm, '* '),
    (text) => text.replace(/\b(Task|Step|Files|Create|Run|Expected)\b/g, (word) => word.toUpperCase()),
    (text) => text.replace(/(Task \d|Step \d|작업 \d|단계 \d|Run|Expected|Create|Test):/gi, '$1 -'),
    (text) => text.replace(/(###|Task|Step|작업|Run:|\]) /gi, '$1\u00a0'),
    (text) => text.normalize('NFD'),
  ];
  const result = (text, offset = 0) => ({
    tasks: read(text).tasks.map(({ id, title, line, files, checks }) => ({
      id,
      title,
      line: line - offset,
      files,
      checks,
    })),
    findings: lint(text).findings.map(({ rule, line, message }) => [rule, line - offset, message]),
  });
  expect(result(clean).findings.map(([rule]) => rule)).toEqual(['plan/missing-file', 'placeholder/vague']);
  expect(result(`---\ntitle: x\n---\n${clean}`, 3)).toEqual(result(clean));
  const saved = fc.subarray(changes).map((some) => some.reduce((text, change) => change(text), clean));
  fc.assert(
    fc.property(saved, (text) => void expect(result(text)).toEqual(result(clean))),
    { seed: 3, numRuns: 40 },
  );
});

test('any jumble of plan lines gives tasks in order, and findings within the file', () => {
  const pieces = [
    ...new Set(planText(1).split('\n')),
    '~~~',
    '````md',
    '<!--',
    '-->',
    '1. TBD',
    '| a |',
    '> ```',
    '    x',
    '// ...',
  ];
  const jumble = fc.array(fc.constantFrom(...pieces), { minLength: 1, maxLength: 60, size: 'max' });
  fc.assert(
    fc.property(jumble, fc.constantFrom('plan.md', '/home/user/.claude/plans/a.md'), (lines, path) => {
      const { tasks } = read(lines.join('\n'), { path });
      expect(tasks.filter((task, n) => task.line <= (tasks[n - 1]?.endLine ?? 0))).toEqual([]);
      const { findings } = lint(lines.join('\n'), { path });
      expect(findings.filter(({ line, endLine }) => line < 1 || endLine < line || endLine > lines.length)).toEqual([]);
    }),
    { seed: 5, numRuns: 300 },
  );
});
