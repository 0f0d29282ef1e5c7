import { join } from 'node:path';
import { expect, test } from 'vitest';
import { newText, tool } from '../support/drive.mjs';
import { driveHost } from '../support/host.mjs';
import { PLAN_PATH, planText } from '../support/plans.mjs';
import { makeProject } from '../support/project.mjs';

test('in the real Claude Code, the model is told of a placeholder as it saves, and of nothing once it is mended', async () => {
  const project = makeProject();
  const write = (content) => tool('Write', { file_path: join(project.root, PLAN_PATH), content });
  const { requests } = await driveHost(project, {
    script: [write(`${planText(1)}\nThe message is TBD.\n`), write(planText(1)), 'Saved.'],
  });
  const told = requests.filter(({ kind }) => kind === 'main').map((request) => newText(request).includes('Pawl lint'));
  expect(told).toEqual([false, true, false]);
});
