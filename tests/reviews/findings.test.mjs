import { expect, test } from 'vitest';
import { readFindings } from '../../src/core/agents/agent-report.ts';

const severities = (report) => readFindings(report.split('\n')).map(({ severity }) => severity);

test.each([
  ['- [critical] a.js:2 Payment is skipped.', 'critical'],
  ['[critical] a.js:2 Payment is skipped.', 'critical'],
  ['- **Critical:** a.js:2 Payment is skipped.', 'critical'],
  ['**Critical**: payment is skipped', 'critical'],
  ['1. **[HIGH]** The error is swallowed.', 'important'],
  ['* *Important* — the error is swallowed', 'important'],
  ['Important: a.js:4 swallows the error.', 'important'],
  ['🔴 Critical: payment is skipped', 'critical'],
  ['### 1. Blocker: payment is skipped', 'critical'],
  ['Finding 1 (major): the error is swallowed', 'important'],
  ['- a.js:2 Payment is skipped (critical)', 'critical'],
  ['- `a.js:2` [P1] The error is swallowed.', 'important'],
  ['Payment is skipped.\n  - **Severity:** Critical', 'critical'],
  ['| Severity | Where | What |\n|---|---|---|\n| **Critical** | a.js:2 | Payment is skipped |', 'critical'],
  ['### Critical\n\n- a.js:2 Payment is skipped.\n  - Remedy: charge first.\n\n### Strengths\n- Short.', 'critical'],
  ['#### Important (should fix)\n1. **Swallowed error**\n   It hides a timeout.\n#### Minor\nNone.', 'important'],
  ['**Critical issues:**\na.js:2 skips payment.\n\n**Summary**\n- Otherwise sound.', 'critical'],
  ['## Critical\n### Payment is skipped\nFor everyone.', 'critical'],
  ['- [critical] None of the inputs is checked.', 'critical'],
  ['- [important] No test covers the refund.', 'important'],
  ['- [important] a.js:2 The earlier finding is not fixed.', 'important'],
  ['- [important] Fixed-size buffer in a.c:9 overflows.', 'important'],
  ['- [치명적] a.js:2 결제를 건너뜁니다.', 'critical'],
  ['- Nit: a shorter name would do.', 'minor'],
  ['`- [critical] a.js:2 Payment is skipped.`', 'critical'],
  ['- `[important]` a.js:2 The error is swallowed.', 'important'],
  ['- __Critical__: payment is skipped', 'critical'],
  ['- [critical] `none` is accepted as the algorithm', 'critical'],
  ['- __Severity__: high, src/a.ts:3 crashes', 'important'],
])('%j is one %s finding', (report, severity) => {
  expect(severities(report)).toEqual([severity]);
});

test('code in a finding stays as it was written', () => {
  const text = 'pkg/__init__.py:3 `f(**kwargs)` drops `high_water`.';
  expect(readFindings([`- **Important:** ${text}`])).toEqual([{ severity: 'important', text }]);
});

test.each([
  '- [critical] None',
  '- [important] a.ts:3 is off by one — `FIXED`: checked',
  '**Critical:** none found.',
  '### Critical\nNone.\n### Important\n- No important issues.\n\nVERDICT: pass\n- a.js is fine',
  'Critical: 0, Important: 0, Minor: 0',
  '| Severity | Count |\n|---|---|\n| Critical | 0 |',
  '| Critical | Important | Minor |\n|---|---|---|\n| 0 | 0 | 0 |',
  'Important: I did not rerun the tests.',
  'No critical or important findings.',
  '- The critical path is covered.',
  '- High-level design is sound.',
  '## Important notes\n- a.js is tidy.',
  '- FIXED: [critical] a.js:2 Payment is skipped.',
  '- [critical] a.js:2 Payment was skipped — fixed.',
  '- [important] Resolved: the argument is now checked.',
])('%j has no finding', (report) => {
  expect(severities(report)).toEqual([]);
});
