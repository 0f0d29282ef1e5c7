import { expect, test } from 'vitest';
import { bash } from '../support/drive.mjs';
import { driveHost, mainTexts } from '../support/host.mjs';
import { shop, withWork } from './shop.mjs';

test('a merge from inside the worktree is no failed command on the real host', async () => {
  const project = shop();
  const tree = withWork(project);
  const script = [
    bash('cd .worktrees/w'),
    bash('pawl finish merge'),
    bash(`cd '${project.root}' && git log -1 --name-only`),
  ];
  const texts = mainTexts(await driveHost(project, { prompt: 'Merge w.', script: [...script, 'Merged.'] }));
  expect(texts[2]).toContain('Merged w into main');
  expect(texts[2]).not.toMatch(/exit code|getcwd|no such file/i);
  expect(texts[3]).toContain('work.txt');
  expect(tree.has('.')).toBe(false);
});
