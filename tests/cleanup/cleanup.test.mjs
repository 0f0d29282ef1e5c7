import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, rmSync } from 'node:fs';
import { basename, join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { ghTest, hostedProject } from '../pr/github.mjs';
import { makeProject, projectAt } from '../support/project.mjs';

function worktree(project, name, land = ['merge', '-q', '--no-edit']) {
  const tree = projectAt(join(project.home, `트리 ${name}`), project.env);
  project.git('worktree', 'add', '-qb', name, tree.root);
  tree.write({ [`${name}.js`]: '1\n' });
  tree.commit(name);
  if (land) project.git(...land, name);
  return tree;
}

const outcomes = ({ worktrees }) =>
  Object.fromEntries(
    worktrees.map(({ path, action, reasons }) => [
      basename(path).slice(3),
      reasons.join('; ').replace(/run \S+/, 'run R') || action,
    ]),
  );

test('only what is clean, merged and unused is removed, and every branch is kept', async () => {
  const project = makeProject({ '.gitignore': 'node_modules\n.env\n', 'a.js': '1\n' }, { branch: 'main' });
  project.write({ '.env': 'A=1\n' });
  const make = (name, land) => worktree(project, name, land);
  make('merged').write({ 'node_modules/x/index.js': '1', '.env': 'A=1\n' });
  make('squashed', ['merge', '--squash']);
  project.commit('Squash');
  rmSync(make('gone').root, { recursive: true });
  make('unmerged', null);
  make('edited').write({ 'a.js': '2\n' });
  make('untracked').write({ 'notes/idea.txt': 'x' });
  make('secret').write({ '.env': 'A=2\n' });
  const hidden = make('hidden');
  hidden.git('update-index', '--assume-unchanged', 'a.js');
  hidden.write({ 'a.js': '2\n' });
  project.git('worktree', 'lock', make('locked').root);
  make('running').pawl('start babysit');
  const program = spawn(process.execPath, ['-e', 'process.stdin.resume()'], { cwd: make('busy').root });
  onTestFinished(() => void program.stdin.end());
  await once(program, 'spawn');
  project.git('worktree', 'add', '-qb', 'new', join(project.home, '트리 new'));
  const detached = make('detached');
  detached.git('switch', '-q', '--detach');
  detached.commit('Only here');
  const here = make('here');
  const branches = project.git('branch', '--format=%(refname)');

  const kept = {
    unmerged: 'not merged',
    edited: 'uncommitted edits: a.js',
    untracked: 'untracked files: notes/idea.txt',
    secret: 'ignored files found nowhere else: .env',
    hidden: 'uncommitted edits: a.js',
    locked: 'locked',
    running: 'run R is open there',
    busy: 'a running program is in it',
    new: 'new, with no commit yet',
    detached: 'not merged',
    here: 'you are in it',
  };
  expect(outcomes(here.json('cleanup'))).toEqual({
    ...kept,
    merged: 'removable',
    squashed: 'removable',
    gone: 'removable',
  });
  const removed = here.json('cleanup --remove');
  expect(outcomes(removed)).toEqual({ ...kept, merged: 'removed', squashed: 'removed', gone: 'removed' });
  for (const { path, action } of removed.worktrees) expect(existsSync(path)).toBe(action === 'keep');
  expect(project.git('branch', '--format=%(refname)')).toBe(branches);
  expect(project.pawl('cleanup --remove edited').code).toBe(1);
  expect(project.pawl('cleanup --remove .').code).toBe(2);
});

ghTest('an open pull request keeps a worktree, and one merged at this head frees it', async () => {
  const { project, github } = await hostedProject();
  const [landed, further] = [worktree(project, 'landed', null), worktree(project, 'further', null)];
  worktree(project, 'open');
  project.git('push', '-q', 'origin', 'open');
  github.open(1, undefined, { headRefName: 'landed', state: 'MERGED', head: landed.git('rev-parse', 'HEAD') });
  github.open(2, undefined, { headRefName: 'further', state: 'MERGED', head: further.git('rev-parse', 'HEAD~') });
  github.open(3, undefined, { headRefName: 'open' });
  expect(outcomes(project.json('cleanup'))).toEqual({ landed: 'removable', further: 'not merged', open: '#3 is open' });
  github.failNext([401, { message: 'Bad credentials' }]);
  expect(project.pawl('cleanup').out).toContain('Pull requests were not read. gh is signed out');
});
