import { spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, readdirSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { claudeEditor } from '../support/claude-editor.mjs';
import { makeProject, NODE_PROJECT, PAWL } from '../support/project.mjs';

const hasSandbox = spawnSync('bwrap', ['--ro-bind', '/', '/', 'true']).status === 0;
const ledgerOf = (project, id) => project.read(`.pawl/runs/${id}/ledger.jsonl`);

test('the record is private, outlives git clean and git stash, and is not in the way of git add', () => {
  const project = makeProject();
  const { run } = project.json('start bug-fix goal');
  for (const command of ['clean -fdx', 'clean -fdX', 'stash --all', 'add -A']) project.git(...command.split(' '));
  expect(project.json('status')).toMatchObject({ run, state: 'active' });
  expect(project.git('status', '--porcelain')).toBe('');
  const modes = ['', run, `${run}/ledger.jsonl`].map(
    (path) => statSync(join(project.root, '.pawl/runs', path)).mode & 0o777,
  );
  expect(modes).toEqual([0o700, 0o700, 0o600]);
});

test('old briefs, logs and kept content expire, while ledgers, patches and open runs stay', async () => {
  const project = makeProject();
  project.write({ 'draft.txt': 'draft\n' });
  const object = join(project.root, '.git/pawl/objects', project.git('hash-object', 'draft.txt').replace(/^../, '$&/'));
  const ended = project.json('start bug-fix one').run;
  project.pawl('abandon');
  const open = project.json('start bug-fix two').run;
  for (const id of [ended, open])
    for (const name of ['a.md', 'a.log', 'a.patch']) project.write({ [`.pawl/runs/${id}/${name}`]: '' });
  rmSync(join(project.root, 'draft.txt'));
  expect(existsSync(object)).toBe(true);
  project.run('find', ['.pawl', '.git/pawl', '-exec', 'touch', '-t', '200101010000', '{}', '+']);
  const editor = claudeEditor(project);
  await editor.start();
  await editor.classify('ls');
  const left = (id) => readdirSync(join(project.root, '.pawl/runs', id));
  expect(left(ended)).toEqual(['a.patch', 'ledger.jsonl']);
  expect(left(open)).toEqual(['a.log', 'a.md', 'a.patch', 'ledger.jsonl']);
  expect(existsSync(object)).toBe(false);
});

describe.skipIf(!hasSandbox)('in a sandbox', () => {
  function sandboxed(project, folder, ...mounts) {
    const editor = claudeEditor(project);
    editor.place.cwd = folder;
    const temporary = join(project.home, 'tmp');
    mkdirSync(temporary);
    const walls = [
      '--ro-bind',
      '/',
      '/',
      '--dev',
      '/dev',
      '--bind',
      temporary,
      temporary,
      '--bind',
      folder,
      folder,
      ...mounts,
    ];
    const env = { ...editor.shellEnv, TMPDIR: temporary };
    async function pawl(...args) {
      await editor.classify('pawl next');
      return project.run('bwrap', [...walls, process.execPath, PAWL, ...args], { cwd: folder, env });
    }
    return { editor, pawl };
  }

  test('with .git read-only and a device over a dotfile, a run opens and the next hook shelters it', async () => {
    const project = makeProject();
    project.write({ 'draft.txt': 'draft\n', '.bashrc': '' });
    const git = join(project.root, '.git');
    const { editor, pawl } = sandboxed(
      project,
      project.root,
      '--ro-bind',
      git,
      git,
      '--dev-bind',
      '/dev/null',
      join(project.root, '.bashrc'),
    );
    expect(await pawl('start', 'bug-fix', 'goal')).toMatchObject({ code: 0, err: '' });
    project.git('add', '-An');
    await editor.classify('ls');
    project.git('clean', '-fdx');
    expect(editor.next().state).toBe('active');
  });

  test.each(['subfolder', 'worktree'])(
    'that opens only a %s, there is still one record, which outlives it',
    async (kind) => {
      const project = makeProject({ ...NODE_PROJECT, 'api/a.txt': '' });
      const folder = join(project.root, kind === 'worktree' ? '../linked' : 'api');
      if (kind === 'worktree') project.git('worktree', 'add', '-q', folder);
      const { editor, pawl } = sandboxed(project, folder);
      const { run } = JSON.parse((await pawl('start', '--json', 'bug-fix', 'goal')).out);
      expect((await pawl('done', 'from inside')).code).toBe(0);
      expect(project.pawl(['decide', 'from outside', '--why', 'w', '--cost', 'c', '--run', run]).code).toBe(0);
      expect((await pawl('report')).out).toContain('from outside');
      expect((await pawl('abandon')).code).toBe(0);
      await editor.classify('ls');
      rmSync(join(folder, '.pawl'), { recursive: true });
      expect(ledgerOf(project, run)).toMatch(/from inside[\s\S]*from outside[\s\S]*abandoned/);
      expect(readdirSync(join(project.root, '.pawl/runs/open'))).toEqual([]);
    },
  );

  test('a run that was opened outside can be carried on inside', async () => {
    const project = makeProject({ ...NODE_PROJECT, 'api/a.txt': '' });
    const { editor, pawl } = sandboxed(project, join(project.root, 'api'));
    const { run } = editor.json('start bug-fix goal');
    expect((await pawl('done', 'seen')).err).toContain('Run the command again');
    expect((await pawl('done', 'seen')).code).toBe(0);
    expect(ledgerOf(project, run)).toContain('"seen"');
  });

  test('a read-only checkout gets one message with the path', async () => {
    const project = makeProject();
    const { pawl } = sandboxed(project, project.root, '--ro-bind', project.root, project.root);
    expect(await pawl('start', 'bug-fix', 'goal')).toMatchObject({
      code: 2,
      err: expect.stringContaining(`cannot write in ${project.root}/.pawl/runs`),
    });
  });
});
