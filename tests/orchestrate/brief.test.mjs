import { expect, test } from 'vitest';
import { gapsIn, readBrief } from '../../src/features/units/brief';
import { minutesIn } from '../../src/lib/text/duration';

const PARTS = [
  ['Goal', '세금을 더한다.'],
  ['Scope', 'src/tax.js.'],
  ['Context', 'None.'],
  ['Acceptance criteria', 'It is 2.'],
  ['Verify', 'npm test.'],
  ['Time-limit', '1h.'],
  ['Do not', 'Push.'],
  ['Report', 'A list.'],
];

test.each([
  ['lines', (label, text) => `${label}: ${text}\n`],
  [
    'CRLF, capitals and a BOM',
    (label, text) => `${label === 'Goal' ? '\ufeff' : ''}${label.toUpperCase()}: ${text}\r\n`,
  ],
  ['headings', (label, text) => `### ${label}\n\n${text}\n\n`],
  ['headings with colons', (label, text) => `# ${label}:\n${text}\n`],
  ['bold bullets', (label, text) => `- **${label}:** ${text}\n`],
  ['numbers and a full-width colon', (label, text) => `1. **${label}**：${text}\n`],
  ['bold lines', (label, text) => `**${label}**\n${text}\n`],
  ['one line', (label, text) => `${label}: ${text} `],
])('a brief written as %s reads the same', (_, part) => {
  const brief = readBrief(PARTS.map(([label, text]) => part(label, text)).join(''));
  expect(Object.values(brief)).toEqual(PARTS.map(([, text]) => text));
  expect(gapsIn(brief)).toEqual([]);
});

test('a label in a code block, or with nothing under it, is no part', () => {
  expect(readBrief('Goal: a\n```\nPaths: b\n```\nContext:\nReport: c')).toEqual({
    goal: 'a\n```\nPaths: b\n```',
    report: 'c',
  });
});

test.each([
  ['45m', 45],
  ['1h30m', 90],
  ['1.5 Hours', 90],
  ['a 20-minute box', 20],
  ['half an hour', 30],
  ['30 min, and report every 5 min', 30],
  ['soon', undefined],
  ['3 modules', undefined],
])('%s is %s minutes', (text, minutes) => expect(minutesIn(text)).toBe(minutes));
