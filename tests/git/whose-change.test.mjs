import { statSync, truncateSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { registry } from '../../src/app/registry.ts';
import { unseenCode } from '../../src/features/changes/caveats.ts';
import { uncommittedWork } from '../../src/features/changes/users-edits.ts';
import { openWorkspace } from '../../src/system/workspace/workspace.ts';
import { claudeEditor } from '../support/claude-editor.mjs';
import { NODE_PROJECT } from '../support/project.mjs';
import { many, marked, pathsOf } from './marks.mjs';

function session() {
  const project = marked({ ...NODE_PROJECT, 'a.js': 'a\n', 'b.js': 'b\n' });
  const editor = claudeEditor(project);
  function look() {
    const place = { registry, cwd: project.root, env: project.env, host: registry.hosts[0], session: editor.session };
    const facts = openWorkspace(place).facts();
    const run = facts.run();
    return {
      run,
      change: facts.probe.change(run.start.base),
      uncommitted: uncommittedWork(run, facts),
      unseen: unseenCode({ ...run, steps: [] }, facts).map(({ text }) => text),
    };
  }
  return { project, editor, look };
}

test.each([
  ['uncommitted', 'true', ['a.js', 'made.js']],
  ['committed', 'git add a.js made.js && git commit -qm early', []],
])("a run takes in the agent's %s work for this request, and none of the user's", async (_, command, uncommitted) => {
  const { project, editor, look } = session();
  project.write({ 'a.js': 'a\nMINE\n', 'b.js': 'MINE\n', 'payroll.csv': 'MINE\n' });
  await editor.prompt('fix the total');
  await editor.write('a.js', 'fixed\nMINE\n');
  await editor.shell(`node -e "fs.writeFileSync('made.js', 'made')"`);
  await editor.shell(command);
  await editor.shell('pawl start bug-fix total');
  const found = look();
  expect(pathsOf(found.change)).toEqual(['a.js', 'made.js']);
  expect(found.change.diff).not.toContain('+MINE');
  expect(found).toMatchObject({ uncommitted, unseen: [], run: { start: { baseBranch: 'main' } } });
});

test('an earlier request is not part of it', async () => {
  const { editor, look } = session();
  await editor.prompt('fix the typo');
  await editor.write('b.js', 'typo\n');
  await editor.stop();
  await editor.prompt('now the total');
  await editor.shell('pawl start bug-fix total');
  expect(pathsOf(look().change)).toEqual([]);
});

test('what the user saves between turns is theirs, until the agent builds on it', async () => {
  const { project, editor, look } = session();
  await editor.prompt('fix the total');
  await editor.shell('pawl start bug-fix total');
  await editor.write('a.js', 'fixed\n');
  for (const text of ['MINE\n', 'MINE again\n']) {
    await editor.stop();
    await editor.classify('ls');
    project.write({ 'b.js': text, 'payroll.csv': text });
    await editor.prompt('go on');
  }
  expect(look().change.diff).not.toContain('MINE');
  expect(look()).toMatchObject({ uncommitted: ['a.js'], unseen: [expect.stringContaining('own edits to b.js')] });
  await editor.write('b.js', 'built on\n');
  expect(pathsOf(look().change)).toEqual(['a.js', 'b.js']);
});

test('work in a nested repository is committed there', async () => {
  const { project, editor, look } = session();
  const child = project.child('lib', { 'x.js': 'x\n' });
  child.write({ 'mine.txt': 'MINE\n' });
  await editor.prompt('fix the total');
  await editor.write('lib/x.js', 'fixed\n');
  await editor.shell('pawl start bug-fix total');
  expect(look().uncommitted).toEqual(['lib/x.js']);
  child.git('commit', '-qam', 'Fix');
  expect(look()).toMatchObject({ uncommitted: [], change: { files: [{ path: 'lib/x.js' }] } });
});

test('what Pawl could not see is named, and hundreds of untracked files do not fill the session log', async () => {
  const { project, editor, look } = session();
  project.write({ ...many(1001, (n) => `venv/${n}.py`), ...many(400, (n) => `notes/${n}.txt`) });
  await editor.prompt('fix the total');
  await editor.write('a.js', 'fixed\n');
  await editor.shell('pawl start bug-fix total');
  await editor.write('model.bin', '');
  truncateSync(join(project.root, 'model.bin'), 2 ** 28);
  await editor.stop();
  await editor.classify('ls');
  expect(pathsOf(look().change)).toEqual(['a.js', 'model.bin']);
  expect(look().unseen).toEqual([expect.stringContaining('model.bin'), expect.stringContaining('venv/')]);
  expect(statSync(join(project.home, `.local/state/pawl/sessions/${editor.session}.jsonl`)).size).toBeLessThan(10_000);
});

test('in a home folder that is a repository, only tracked files count', () => {
  const project = marked();
  vi.stubEnv('HOME', project.root);
  const start = project.mark();
  project.write({ '.ssh/config': 'Host\n', 'Documents/diary.txt': 'dear\n', 'app.txt': 'two\n' });
  expect([pathsOf(project.since(start)), start.trackedOnly]).toEqual([['app.txt'], true]);
});
