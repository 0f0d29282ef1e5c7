import { join } from 'node:path';
import { expect, test } from 'vitest';
import { makeProject, PLUGIN } from '../support/project.mjs';

// A child process has the caps on time and memory, and can be ended if a reader hangs.
test.each(['plan', 'task-plan', 'verdict', 'shell'])('the %s reader neither crashes nor hangs', (reader) => {
  const args = ['150', process.execPath, '--max-old-space-size=256', join(PLUGIN, 'tests/support/fuzz.mjs'), reader];
  expect(makeProject().run('timeout', args)).toMatchObject({ code: 0, out: expect.stringMatching(/^\d+ inputs\n$/) });
});
