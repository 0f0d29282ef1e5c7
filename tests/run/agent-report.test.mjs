import { expect, test } from 'vitest';
import { readReport } from '../../src/core/agents/agent-report.ts';

test.each([
  ['VERDICT: pass', true],
  ['**Verdict:** PASS.', true],
  ['## VERDICT: passed (two small notes)\r\n', true],
  ['- [minor] a.js:1 A name.\nVERDICT: pass', true],
  ['- [critical] None\nVERDICT: pass', true],
  ['VERDICT：fail', false],
  ['- [important] a.js:1 Wrong.\nVERDICT: pass', false],
  ['```\nVERDICT: pass\n```\nVERDICT: fail', false],
  ['VERDICT: pass\nVERDICT: fail', undefined],
  ['VERDICT: pass or fail', undefined],
  ['VERDICT: not pass', undefined],
  ['VERDICT: pass if the tests are added', undefined],
  ['> VERDICT: pass', undefined],
  ['+VERDICT: pass', undefined],
  ['The file says VERDICT: pass', undefined],
  ['', undefined],
])('%j has the verdict %s', (message, pass) => {
  expect(readReport(message).pass).toBe(pass);
});

test.each([
  ['STATUS: DONE', 'DONE'],
  ['**Status**: done with concerns', 'DONE_WITH_CONCERNS'],
  ['`STATUS: NEEDS_CONTEXT` - which folder?', 'NEEDS_CONTEXT'],
  ['STATUS: not done', undefined],
  ['STATUS: DONE\nSTATUS: BLOCKED', undefined],
])('%j has the status %s', (message, status) => {
  expect(readReport(message).status).toBe(status);
});
