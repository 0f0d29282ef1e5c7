import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { namedFolder } from '../../src/features/worktrees/named-folder.ts';
import { claudeEditor } from '../support/claude-editor.mjs';
import { PLAN_PATH, planText } from '../support/plans.mjs';
import { makeProject, projectAt, scratch } from '../support/project.mjs';
import { bringBack, commit, linesOnDisk, script, shop, withWork } from './shop.mjs';

describe('removing a worktree', () => {
  test.each(['finish merge w', 'cleanup --remove'])(
    '%s deletes what Pawl installed, and sets the rest aside',
    (how) => {
      const project = shop({ '.gitignore': 'node_modules\nout\n*.log\n', 'package-lock.json': '{}' });
      const tools = projectAt(scratch(), project.env);
      script(tools, 'npm', 'mkdir node_modules; echo installed-$((1+1)) | tee node_modules/a.js >node_modules/b.js');
      const tree = withWork(project, {
        env: { PATH: `${tools.root}:${project.env.PATH}`, DURING: 'echo mine >saved.py' },
      });
      const mine = { 'out/results.csv': 'nine hours', 'trial.log': 'log', 'node_modules/b.js': 'patched' };
      tree.write(mine);
      tree.run('mv', ['saved.py', 'out']);
      if (how.startsWith('cleanup')) project.git('merge', '-q', 'w');
      const { out } = project.pawl(how);
      expect([tree.has('.'), linesOnDisk(project, 'installed-2')]).toEqual([false, ['']]);
      expect(bringBack(project, out)).toBe(0);
      expect([...Object.keys(mine), 'out/saved.py'].map(tree.read)).toEqual([...Object.values(mine), 'mine\n']);
    },
  );

  test('a file that appeared during a check is never deleted', () => {
    const project = shop();
    withWork(project, { env: { DURING: 'echo saved-$((1+1)) >saved.py' } });
    expect(project.pawl('finish merge w').all).toContain('saved.py');
    expect(linesOnDisk(project, 'saved-2', '--include=saved.py')).toContain('saved-2');
  });

  test('a shell that is in the worktree can still say where it is', () => {
    const project = shop({ 'src/a.txt': '' });
    const tree = withWork(project);
    const { code, out, err } = tree.run('bash', ['-c', 'pawl finish merge && pwd -P'], { cwd: 'src' });
    expect([code, err, tree.has('.')]).toEqual([0, '', false]);
    expect(out).toContain(`cd '${project.root}'`);
    expect(existsSync(out.trim().split('\n').at(-1))).toBe(true);
    expect(project.pawl('cleanup').out).not.toContain('set aside');
  });
});

describe('making a worktree', () => {
  test.each([
    ['Put worktrees in `../trees/`.', '../trees'],
    ['Worktree directory: ~/.config/superpowers/worktrees/<project>/', '~/.config/superpowers/worktrees'],
    ['## Worktrees\r\n\r\nCreate them under `.wt/`.\r\n', '.wt'],
    ['Never use `.worktrees/`; worktrees go in `tmp/checkouts/`.', 'tmp/checkouts'],
    ['Run `git worktree add ../shop-wt/<branch>`.', '../shop-wt'],
    ['워크트리는 `.trees/` 아래에 만든다.', '.trees'],
    ['In a worktree, run `scripts/setup.sh` and read docs/worktrees.md.', undefined],
    ['Git keeps its records of worktrees in `.git/worktrees/`.', undefined],
    ['Tests are in `test/`.', undefined],
  ])('%j names %s', (text, folder) => expect(namedFolder(text)).toBe(folder));

  test('it lies where the instructions say', () => {
    const project = shop({ 'CLAUDE.md': 'Keep worktrees in `.trees/`.\n' });
    expect(project.json('worktree a').path).toBe(join(project.root, '.trees/a'));
    expect(project.git('status', '-s')).toBe('');
  });

  test("it lies out of reach of the main checkout's runner wherever its worker can go there", () => {
    const project = makeProject(
      { 'package.json': '{"scripts":{"test":"jest"}}', '.gitignore': 'node_modules\n' },
      { branch: 'main' },
    );
    const beside = (name) => `${project.root}.worktrees/${name}`;
    expect(project.json('worktree a').path).toBe(beside('a'));
    project.pawl('finish discard a --confirm a');
    expect(existsSync(beside(''))).toBe(false);
    const editor = claudeEditor(project);
    expect(editor.pawl('worktree b').out).toContain(`call EnterWorktree with the path "${beside('b')}"`);
    editor.place.cwd = beside('b');
    expect(editor.pawl('worktree b').out).not.toContain('EnterWorktree');
    const headless = claudeEditor(project, { attended: false });
    expect(headless.pawl('worktree c').out).toMatch(/shop\/\.worktrees\/c.*finds its tests too/s);
    expect(project.json('worktree d').path).toBe(beside('d'));
    expect(project.json('worktree e', { env: { GEMINI_CLI: '1' } }).path).toBe(join(project.root, '.worktrees/e'));
  });

  test("one inside the project is hidden from an early Vitest, and cut off from the project's ESLint settings", () => {
    const project = shop({ '.eslintrc': '{}' });
    project.write({
      '.git/info/exclude': 'node_modules\n',
      'node_modules/vitest/package.json': '{"version": "3.2.4"}',
    });
    expect(project.json('worktree a').path).toBe(join(project.root, '.worktrees/.temp/a'));
    expect(JSON.parse(project.read('.worktrees/.temp/.eslintrc.json'))).toEqual({ root: true });
    project.write({ 'node_modules/vitest/package.json': '{"version": "4.0.0"}' });
    expect(project.json('worktree b').path).toBe(join(project.root, '.worktrees/b'));
    expect(project.git('status', '-s')).toBe('');
  });

  test("with no network it gets a copy of the main checkout's packages, and names the edits that it lacks", () => {
    const project = shop({ '.gitignore': 'node_modules\n', 'package-lock.json': '{}' });
    project.write({ 'node_modules/a/index.js': 'mine', 'app.txt': 'good, and edited\n' });
    const tools = projectAt(scratch(), project.env);
    script(tools, 'npm', 'exit 1');
    const { code, out } = project.pawl('worktree w', { env: { PATH: `${tools.root}:${project.env.PATH}` } });
    expect([code, project.read('.worktrees/w/node_modules/a/index.js')]).toEqual([0, 'mine']);
    expect(out).toMatch(/lacks the uncommitted changes to app\.txt.*packages were copied/s);
    project.write({ '.worktrees/w/node_modules/a/index.js': 'changed there' });
    expect(project.read('node_modules/a/index.js')).toBe('mine');
  });

  test('a few failing tests at the baseline are no reason to stop, but a broken suite is', () => {
    const suite = (failing) =>
      `for (const n of [1, 2, 3]) require('node:test')('t' + n, () => { if (n <= ${failing}) throw 1; });`;
    const failingIn = (n) =>
      makeProject({ 'package.json': '{"scripts":{"test":"node --test"}}', 'a.test.js': suite(n) });
    const baseline = (n) => failingIn(n).pawl('worktree a');
    expect([1, 3].map((n) => claudeEditor(failingIn(n)).pawl('worktree a').code)).toEqual([0, 1]);
    expect(baseline(1)).toMatchObject({
      code: 1,
      out: expect.stringContaining('fails in a.test.js::t1. Tell the user and go on'),
    });
    expect(baseline(3).out).toContain('ask whether to fix it first');
  });

  test("Python gets its own environment, which has the user's tools and the worktree's code", ({ skip }) => {
    const project = shop({ 'pyproject.toml': '[project]\nname = "cart"\n', 'lib/cart.py': '' });
    const user = projectAt(join(project.home, 'env'), project.env);
    if (project.run('python3', ['-m', 'venv', '--without-pip', user.root]).code !== 0) skip();
    const site = user.run('bin/python', ['-c', 'import site; print(site.getsitepackages()[0][len(site.sys.prefix):])']);
    user.write({
      [`${site.out.trim()}/cart.pth`]: `${project.root}/lib\n`,
      [`${site.out.trim()}/tool.py`]: '',
      'bin/where': `#!${user.root}/bin/python\nimport tool, cart; print(cart.__file__)\n`,
    });
    const listing = () => user.run('find', ['.', '-type', 'f', '-not', '-name', '*.pyc', '-ls']).out;
    const before = listing();
    const tree = withWork(project, { env: { VIRTUAL_ENV: user.root } });
    expect(tree.run('.venv/bin/where', []).out).toBe(`${tree.root}/lib/cart.py\n`);
    expect(listing()).toBe(before);
  });

  test.each([false, true])("an edit to the original plan reaches the worktree's (committed: %s)", (committed) => {
    const project = makeProject(undefined, { branch: 'main' });
    project.write({ [PLAN_PATH]: planText(2) });
    if (committed) project.commit();
    const tree = projectAt(project.json('worktree w').path, project.env);
    tree.pawl(`start ${PLAN_PATH}`);
    tree.write({ [PLAN_PATH]: planText(2).replace('[ ]', '[x]') });
    project.write({ [PLAN_PATH]: `${planText(2)}\nUse whole numbers.\n` });
    tree.pawl('next');
    expect(tree.read(PLAN_PATH)).toBe(`${planText(2).replace('[ ]', '[x]')}\nUse whole numbers.\n`);
  });
});

describe('round undo', () => {
  function night(files) {
    const project = shop({ 'app.txt': 'bad\n', '.gitignore': '.env\ndata/\n' });
    project.git('switch', '-qc', 'f');
    project.write(files);
    project.pawl('start autonomous-run goal');
    project.pawl(['contract', '--until', 'sh test.sh', '--way-out', 'stop']);
    return project;
  }

  test('leaves files that were ignored before the round, even if it staged them, and quotes none', () => {
    const mine = { '.env': 'mine-1', 'data/rows': 'mine-2', 'notes.txt': 'mine-3' };
    const project = night(mine);
    project.write({ '.gitignore': 'notes.txt\n', 'app.txt': 'attempt' });
    project.git('add', '-A');
    expect(project.pawl('round undo generator').code).toBe(0);
    expect(Object.keys(mine).map(project.read)).toEqual(Object.values(mine));
    expect(project.git('status', '-s')).toBe('?? notes.txt');
    expect(linesOnDisk(project, 'mine-.', '--include=*.patch')).toEqual(['']);
  });

  test("moves nothing while the index is locked, leaves another's commit, and names the way back", () => {
    const project = night({});
    project.write({ 'shared.txt': 'theirs' });
    project.git('add', 'shared.txt');
    project.git('commit', '-qm', 'Share', '--author', 'Other <other@example.com>');
    project.write({ 'app.txt': 'attempt', 'new.txt': 'only copy', '.git/index.lock': '' });
    expect(project.pawl('round undo x').code).not.toBe(0);
    expect(project.read('new.txt')).toBe('only copy');
    project.run('rm', ['.git/index.lock']);
    const { out } = project.pawl('round undo x');
    expect([project.git('status', '-s'), project.read('shared.txt')]).toEqual(['', 'theirs']);
    bringBack(project, out);
    expect(['app.txt', 'new.txt'].map(project.read)).toEqual(['attempt', 'only copy']);
  });

  test("leaves the user's commit when the agent made none", async () => {
    const project = night({});
    const editor = claudeEditor(project);
    editor.pawl('resume');
    await editor.write(join(project.root, 'app.txt'), 'attempt');
    commit(project, { 'shared.txt': 'mine' });
    expect(editor.pawl('round undo x').out).toContain('someone else committed it: shared.txt');
    expect(project.git('status', '-s')).toBe('');
  });
});
