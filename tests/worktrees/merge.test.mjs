import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { claudeEditor } from '../support/claude-editor.mjs';
import { projectAt, scratch } from '../support/project.mjs';
import { commit, script, shop, withWork } from './shop.mjs';

const during = (line) => ({ env: { DURING: line } });

test('the commit that was tested lands, on the branch where the work began, and a later one stays behind', () => {
  const project = shop();
  project.git('switch', '-qc', 'release');
  const tree = withWork(project);
  project.run('sh', ['-c', 'cd .worktrees/w; for n in $(seq 55); do git commit -qm $n --allow-empty; done']);
  expect(tree.pawl('finish').out).toMatch(/^56 commits on w.*merge into release/s);
  const [tested, main] = [tree.git('rev-parse', 'HEAD'), project.git('rev-parse', 'main')];
  const { out } = project.pawl(
    'finish merge w',
    during(`cd '${tree.root}'; echo bad >app.txt; git commit -qam late; cd -`),
  );
  expect(out).toContain('What came later is not merged');
  expect(project.git('rev-parse', 'release', 'main')).toBe(`${tested}\n${main}`);
  expect(tree.read('app.txt')).toBe('bad\n');
});

test('a kill during the test, or a base that moves, leaves everything as it was', () => {
  const project = shop();
  commit(project, { '.env': 'KEY=template' });
  project.git('switch', '-qc', 'f');
  project.git('rm', '-q', '--cached', '.env');
  commit(project, { '.gitignore': '.env\n' });
  project.write({ '.env': 'KEY=mine' });
  const moveMain = 'git update-ref refs/heads/main $(git commit-tree -p main -m moved main^{tree})';
  project.run('sh', ['-c', moveMain]);
  const state = () => [project.git('status', '-sb'), project.git('show-ref'), project.git('worktree', 'list')];
  const [before, TMPDIR] = [state(), scratch()];
  for (const signal of ['INT', 'KILL']) {
    const kill = `kill -${signal} $PAWL_PID`;
    project.run('sh', ['-c', 'PAWL_PID=$$ exec pawl finish merge'], { env: { DURING: kill, TMPDIR } });
    expect(state()).toEqual(before);
    if (signal === 'INT') expect(readdirSync(TMPDIR).filter((name) => name.includes('merging'))).toEqual([]);
  }
  // Between two programs, too.
  script(project, '.git/hooks/pre-merge-commit', '[ -z "$PAWL_PID" ] || kill -INT $PAWL_PID');
  const between = scratch();
  expect(project.run('sh', ['-c', 'PAWL_PID=$$ exec pawl finish merge'], { env: { TMPDIR: between } }).code).toBe(130);
  expect([state(), readdirSync(between).filter((name) => name.includes('merging'))]).toEqual([before, []]);
  expect(project.pawl('finish merge', during(moveMain)).err).toContain('main moved while');
  expect(project.pawl('finish merge').code).toBe(0);
  expect([project.git('branch', '--show-current'), project.read('.env')]).toEqual(['main', 'KEY=mine']);
});

test("a merge is tested with the main checkout's packages where the worktree has none", () => {
  const project = shop({ '.gitignore': 'node_modules\n', 'test.sh': `node -e "require('dep')"\n` });
  project.write({ 'node_modules/dep/index.js': '' });
  withWork(project);
  expect(project.pawl('finish merge w').all).toContain('Merged w into main; the result passes the tests.');
});

test('a tool that is not installed is no failure of the merged code', () => {
  const project = shop({ '.pawl/config.yaml': 'testCommand: no-such-runner\n' });
  withWork(project);
  expect(project.pawl('finish merge w').err).toMatch(/could not be tested.*Install what is missing/);
});

test('an ignored or edited file in the way stops the merge, even with autostash', () => {
  const project = shop({ '.gitignore': 'local.ini\n' });
  project.git('config', 'merge.autoStash', 'true');
  commit(withWork(project), { 'local.ini': 'theirs', 'app.txt': 'good too\n' });
  project.write({ 'local.ini': 'mine' });
  expect(project.pawl('finish merge w').err).toMatch(/could not take the merge.*local\.ini/s);
  project.run('mv', ['local.ini', 'moved.ini']);
  project.write({ 'app.txt': 'good, and mine\n' });
  const tested = join(scratch(), 'tested');
  expect(project.pawl('finish merge w', during(`touch ${tested}`)).err).toMatch(
    /could not take the merge.*ask them.*app\.txt/s,
  );
  expect(existsSync(tested)).toBe(false);
  expect([project.read('moved.ini'), project.read('app.txt')]).toEqual(['mine', 'good, and mine\n']);
});

test("the repository's hooks are obeyed and quoted, from an ignored folder too, and so is merge.ff", () => {
  const project = shop({ '.gitignore': '.hooks\n' });
  withWork(project);
  commit(project, { 'other.txt': '' });
  project.git('config', 'core.hooksPath', '.hooks');
  script(project, '.hooks/pre-merge-commit', 'echo no merges on Friday; exit 1');
  script(project, '.hooks/post-merge', 'echo remember to migrate');
  expect(project.pawl('finish merge w')).toMatchObject({
    code: 1,
    err: expect.stringContaining('no merges on Friday'),
  });
  project.git('config', 'merge.ff', 'only');
  expect(project.pawl('finish merge w').out).toMatch(/rebased.*remember to migrate/s);
  expect([project.has('work.txt'), project.git('log', '--merges')]).toEqual([true, '']);

  project.git('config', '--unset', 'merge.ff');
  project.git('config', '--unset', 'core.hooksPath');
  project.git('config', 'branch.main.mergeOptions', '--no-ff');
  commit(projectAt(project.json('worktree next').path, project.env), { 'next.txt': '' });
  project.pawl('finish merge next');
  expect(project.git('log', '--merges', '--format=%s')).toBe("Merge branch 'next'");
});

test.each([
  ['source', 'lib/rate.js'],
  ['data', 'lib/rates.csv'],
])('a pass that rests on ignored %s does not merge', (_, path) => {
  const project = shop({ '.gitignore': 'lib\n' });
  const tree = withWork(project);
  tree.write({ [path]: '1\n' });
  commit(tree, { 'test.sh': `test -f ${path}\n` });
  expect(project.pawl('finish merge w').err).toMatch(/merged result fails.*Git ignores lib/);
  expect(project.has('work.txt')).toBe(false);
});

test("the base's own failure is told and stops nothing, but a fix that the merge undoes does", () => {
  const tests = (name, code) => ({ [`test/${name}.test.js`]: `require('node:test')('${name}', () => { ${code} });` });
  const project = shop({
    '.pawl/config.yaml': 'testCommand: node --test test/\n',
    ...tests('fine', ''),
    ...tests(
      'fixed',
      "const { existsSync } = require('fs'); if (!existsSync('work.txt') || existsSync('undo')) throw 1;",
    ),
  });
  expect(withWork(project).pawl('check').code).toBe(0);
  commit(project, { undo: '' });
  expect(project.pawl('finish merge w').err).toContain('merged result fails');
  project.git('rm', '-q', 'undo');
  commit(project, tests('theirs', 'throw 2;'));
  expect(project.pawl('finish merge w').out).toMatch(/nothing fails that passed on main.*theirs/s);
});

test('a project below the top of the repository is tested', () => {
  const project = shop({ '.pawl/config.yaml': '', 'api/package.json': '{"scripts":{"test":"test ! -f ../work.txt"}}' });
  const tree = withWork(project, { cwd: 'api' });
  expect(tree.pawl('finish merge', { cwd: 'api' }).err).toContain('merged result fails `cd api && npm test`');
});

test('a failed review outlives its run and its session, and only the user merges over it', async () => {
  const project = shop({ 'app.txt': 'bad\n' });
  project.git('switch', '-qc', 'f');
  for (const args of ['start bug-fix goal', 'done seen', 'check']) project.pawl(args);
  commit(project, { 'app.txt': 'good\n' });
  project.pawl('check');
  project.pawl(['verdict', 'fail', '[critical] app.txt:1 drops every order']);
  project.pawl('abandon');
  const editor = claudeEditor(project);
  expect(editor.pawl('finish').out).toContain('drops every order');
  expect(editor.pawl('finish merge')).toMatchObject({ code: 1, err: expect.stringContaining('drops every order') });
  expect((await editor.classify('pawl finish merge --despite-review')).permission).toBe('ask');
  expect(project.pawl('finish merge --despite-review').out).toMatch(/drops every order.*Merged f into main/s);
});

test('a merge is tested with its submodules, though their remote is out of reach', () => {
  const [project, library] = [shop(), shop()];
  project.git('-c', 'protocol.file.allow=always', 'submodule', 'add', '-q', library.root, 'lib');
  project.commit();
  project.git('switch', '-qc', 'f');
  commit(project, { 'test.sh': 'grep -q good lib/app.txt\n' });
  expect(project.pawl('finish merge').out).toContain('the result passes the tests');
});

test('a bare clone gets a worktree beside it, and merges into its linked checkout', () => {
  const { root, env, git } = shop();
  git('clone', '-q', '--bare', '.', '../shop.git');
  git('-C', '../shop.git', 'worktree', 'add', '-q', '../main', 'main');
  const main = projectAt(join(root, '../main'), env);
  const tree = withWork(main);
  expect(tree.root).toBe(join(root, '../shop.worktrees/w'));
  commit(main, { 'other.txt': '' });
  expect(main.pawl('finish merge w').out).toContain('Removed the worktree');
  expect([main.has('work.txt'), main.git('status', '-s')]).toEqual([true, '']);
});

test('a merge is built in a repository that keeps its refs in a reftable', ({ skip }) => {
  const project = shop();
  project.env.PATH = `${process.env.PATH}:${project.env.PATH}`;
  if (project.run('git', ['refs', 'migrate', '--ref-format=reftable']).code !== 0) skip();
  withWork(project);
  commit(project, { 'other.txt': '' });
  expect(project.pawl('finish merge w').out).toContain('Merged w into main; the result passes');
  expect([project.has('work.txt'), project.git('status', '-sb')]).toEqual([true, '## main']);
});
