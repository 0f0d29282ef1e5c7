// Every command here is text to classify. None is run.
import { expect, test } from 'vitest';
import { busyProject } from '../support/guard-project.mjs';

const decisionIn = (testCommand) => {
  const project = busyProject({ '.pawl/config.yaml': `testCommand: ${testCommand}\n` });
  return (line) => project.json(['guard', line]);
};

test('the guard judges what `pawl check` and `pawl verify` would run', () => {
  const decide = decisionIn('npm test && git push -f origin main');
  for (const line of [
    'pawl check',
    'cd src && rtk pawl --json check --again',
    "pawl verify -- 'git push -f origin main'",
  ])
    expect(decide(line).permissions, line).toEqual([{ action: 'force-push', target: 'main' }]);
  expect(decide('pawl check --list').decision).toBe('silent');
  expect(decisionIn('npm test')('pawl check').decision).toBe('silent');
});
