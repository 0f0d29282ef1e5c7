import fc from 'fast-check';
import { expect, test } from 'vitest';
import { lintTaskPlan } from '../../src/features/task-plans/faults.ts';
import { readTaskPlan } from '../../src/features/task-plans/read-task-plan.ts';
import { KOREAN_PLAN, PLAN } from './fixtures.mjs';

const statuses = (text) =>
  readTaskPlan(text)
    .phases.map(({ status }) => status)
    .join(' ');
const THREE = 'complete in_progress pending';

test.each([
  [
    'status lines',
    '### Phase 1: A\n- **Status:** complete\n### Phase 2 - B\nStatus: in progress\n### Phase 3 — C\n**Status**: not_started',
    THREE,
  ],
  [
    'qualifiers',
    '## Phase 1: A\nStatus: complete for the API\n## Phase 2: B\n- Status: ✅ Completed (May)',
    'complete complete',
  ],
  [
    'Chinese labels',
    '## 阶段 1：甲\n**状态**: `已完成`\n## 阶段二：乙\n- **状态：** 进行中\n## 第三阶段：丙\n状态：待开始',
    THREE,
  ],
  ['Korean words', '## 1단계: 가\n- 상태: 완료\n## 단계 2: 나\n- 상태: 진행 중\n## 3단계: 다\n- 상태: 미완료', THREE],
  [
    'Japanese words',
    '## フェーズ1: あ\n- ステータス: 完了\n## フェーズ2: い\n- 状態: 進行中\n## フェーズ3: う\n- 状態: 未着手',
    THREE,
  ],
  ['heading ends', '### Phase 1: A [complete]\n### Phase 2: B — `in_progress`\n### Phase 3: C (pending)', THREE],
  ['heading emoji', '### ✅ Phase 1: A\n### Phase 2: B 🔄 IN PROGRESS\n### Phase 3: C ⏳', THREE],
  [
    'a status inside brackets',
    '## Phase 1: A (Status: done)\n## Phase 2: B **[in_progress]**\n## Phase 3: C - PENDING',
    THREE,
  ],
  [
    'blocked and unverified',
    '## Phase 1: A\nStatus: blocked (no key)\n## Phase 2: B\nStatus: unverified\n## Phase 3: C\nStatus: odd',
    'blocked unverified unknown',
  ],
  ['leading statuses', '## Phases\n1. [complete] A\n   - note\n2. [in_progress] B\n3. [pending] C', THREE],
  ['trailing statuses in a list', '## Phases\n1. A — complete\n2. B (in progress)\n3. C: `pending`', THREE],
  [
    'status lines in a list',
    '## Phases\n1. **A**\n   - Status: complete\n2. **B**\n   - Status: in_progress\n3. **C**\n   - Status: pending',
    THREE,
  ],
  ['bare boxes', '## Status: in progress\n## Phases\n- [x] A\n- [~] B\n- [ ] C\n## Questions\n- [ ] Why', THREE],
  [
    'boxes with boxes inside',
    '## Steps\n- [x] **Phase 0: A**\n  - [x] a\n- [ ] Phase 1: B\n  - [ ] b\n  - [ ] Phase 9 prep',
    'complete pending',
  ],
  [
    'a table',
    '## Phases\n| # | Phase | Status |\n|--|--|--|\n| 1 | A | ✅ Complete |\n| 2 | B | 🔄 |\n| 3 | C | pending |',
    THREE,
  ],
  ['a table with no outer bars', 'Phase | Status\n--|--\nA | done\nB | wip\nC | todo', THREE],
  [
    'a table, then headings',
    '| Phase | Status |\n|-|-|\n| Planning | done |\n| Phase 1: A | in progress |\n| Phase 2 | pending |\n\n## Phase 1: A\n- [ ] a\n## Phase 2: B',
    'in_progress pending',
  ],
  [
    'a checklist, then headings',
    '## Phases\n- [x] Phase 1: A\n- [ ] Phase 2: B\n## Phase 1: A\ntext\n## Phase 2: B\ntext',
    'complete pending',
  ],
  [
    'a checklist, and notes on one phase',
    '## Phases\n- [x] Phase 1: A\n- [ ] Phase 2: B\n## Phase 1 results\ntext',
    'complete pending',
  ],
  [
    'boxes alone',
    '### Phase 0: A\n- [X] a\n### Phase 5: B\n#### Tasks\n- [x] a\n- [ ] b\n### Phase 2: C\n* [ ] a',
    THREE,
  ],
  [
    'the current phase as a hint',
    '## Current Phase\nPhase 2: B (in_progress)\n### Phase 1: A\n- [x] a\n### Phase 2: B\n- [ ] b',
    'complete in_progress',
  ],
  [
    'a stale current phase',
    '## Current Phase\nPhase 1 (in_progress)\n### Phase 1: A\n- [ ] a\nStatus: complete',
    'complete',
  ],
  [
    'a current phase that is all ticked',
    '## Current Phase\nPhase 1: A (in_progress)\n### Phase 1: A\n- [x] a',
    'complete',
  ],
  [
    'a current phase beside a bare list',
    '## Current Phase\nPhase 2: B (in_progress)\n## Phases\n- [x] A\n- [ ] B',
    'complete pending',
  ],
  ['bold lines as headings', '**Phase 1: A**\n- [x] a\n\n**Phase 2: B**\n- [ ] b', 'complete pending'],
  [
    'letters and numerals',
    '## Phase A: x\n- [x] a\n## Phase II: y\n- [ ] a\n## Phase overview\n- [ ] b',
    'complete pending',
  ],
  [
    'numbered headings under Phases',
    '## Phases\n### 1. A\nStatus: complete\n### 2. B\nStatus: pending',
    'complete pending',
  ],
  [
    'sub-phases',
    '## Phase 1: A\n### Phase 1.1: a\n- [x] a\n### Phase 1.2: b\n- [ ] b\n## Phase 2: B\n- [ ] c',
    'in_progress pending',
  ],
  [
    'a title that names a phase',
    '# Phase 4: Billing\n## Phase 4.1: A\n- [x] a\n## Phase 4.2: B\n- [ ] b',
    'complete pending',
  ],
  [
    'status words in titles',
    '## Phase 1 - Complete the API\n- [ ] a\n## Phase 2: Active Directory (current users)\n- [ ] b\n## Phase 3: Mark as done\n- [ ] c',
    'pending pending pending',
  ],
  [
    'examples and comments',
    '```\n## Phase 9: X\n```\n<!--\n## Phase 8: Y\nStatus: complete\n-->\n## Phase 1: A\n<!-- Status: complete -->\nStatus: pending\n---',
    'pending',
  ],
  ['no phases', '# Notes\n## Status: COMPLETE\n## Completed\n- [x] a\nPhase 2 is next week.', ''],
])('reads %s', (_, text, expected) => expect(statuses(text)).toBe(expected));

test('a title leaves out the status', () => {
  const titles = readTaskPlan('### Phase 1: A `x` — `complete`\n### Phase 2: **B** [pending]').phases.map(
    ({ title }) => title,
  );
  expect(titles).toEqual(['Phase 1: A `x`', 'Phase 2: B']);
});

test.each([
  ['## Goal\n<!-- one sentence -->\nShip it\nsoon.\n\nMore.\n\n---', 'Ship it soon. More.'],
  ['# T\n**Goal**: Ship it.\n## Phase 1: A\n**Objective**: other', 'Ship it.'],
  ['## 🎯 목표\n\n배포한다.', '배포한다.'],
  ['## Goal: Ship it.', 'Ship it.'],
  ['## Non-Goals\nNothing.\n## Phase 1: A\nGoal: only of this phase', ''],
])('finds the goal in %j', (text, goal) => expect(readTaskPlan(text).goal).toBe(goal));

test.each([
  ['CRLF', (text) => text.replaceAll('\n', '\r\n')],
  ['decomposed letters', (text) => text.normalize('NFD')],
  ['other heading levels', (text) => text.replaceAll('### ', '## ')],
  ['no-break spaces', (text) => text.replaceAll(': ', ':\u00a0')],
  ['front matter', (text) => `---\nstatus: done\n---\n${text}`],
])('%s change nothing', (_, save) => {
  for (const plan of [PLAN, KOREAN_PLAN]) {
    expect(lintTaskPlan(save(plan))).toEqual(lintTaskPlan(plan));
    expect(readTaskPlan(save(plan)).goal).toBe(readTaskPlan(plan).goal);
  }
});

test('lint warns of contradictions, and only a secret is an error', () => {
  const text =
    '## Current Phase\nPhase 7\n## Phase 1: A\n- [ ] a\nStatus: complete\n## Phase 2: B\npassword: hunter2abc';
  expect(lintTaskPlan(text).findings.map(({ rule, line, severity }) => `${severity} ${rule} ${line}`)).toEqual([
    'error task-plan/secret 7',
    'warning task-plan/goal 1',
    'warning task-plan/open-box 3',
    'warning task-plan/status 6',
    'warning task-plan/current 2',
  ]);
});

test('a closed plan, or a file without phases, has no findings', () => {
  for (const text of ['', 'Some notes.', '## Phase 1: A\nStatus: complete'])
    expect(lintTaskPlan(text).findings).toEqual([]);
});

test('any mix of pieces gives distinct ids, and slots that point at their own text', () => {
  const piece = fc.constantFrom(
    '\n',
    '\n',
    '## ',
    '- ',
    '[x] ',
    '[ ] ',
    'Phase 1',
    'Phase 2',
    'Phases',
    ': ',
    '|',
    '---',
    'Status',
    'complete',
    '✅',
    '`',
    '**',
    '[',
    ']',
    ' ',
    '완료',
  );
  const holds = (pieces) => {
    const text = pieces.join('');
    const { phases } = readTaskPlan(text);
    expect(new Set(phases.map(({ id }) => id)).size).toBe(phases.length);
    for (const { line, from, text: written } of phases.flatMap(({ slots }) => slots))
      expect(text.split('\n')[line - 1].slice(from, from + written.length)).toBe(written);
  };
  fc.assert(fc.property(fc.array(piece, { maxLength: 60, size: 'max' }), holds), { seed: 6, numRuns: 1000 });
});
