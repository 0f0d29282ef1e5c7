import { mkdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { claudeEditor } from '../support/claude-editor.mjs';
import { dispatch, implement, PLAN_PATH, pass, passReviews, planText, sourceFile } from '../support/plans.mjs';
import { makeProject, NODE_PROJECT, projectAt, scratch } from '../support/project.mjs';
import { script } from './shop.mjs';

/** A one-task plan, never committed, started on main and moved to a worktree. */
async function inWorktree() {
  const project = makeProject(NODE_PROJECT, { branch: 'main' });
  project.write({ [PLAN_PATH]: planText(1) });
  const editor = claudeEditor(project);
  await editor.shell(`pawl start ${PLAN_PATH}`);
  const waiting = editor.next();
  editor.place.cwd = editor.json('worktree feature').path;
  return { project, editor, waiting, tree: projectAt(editor.place.cwd, project.env) };
}

async function completed() {
  const all = await inWorktree();
  await dispatch(all.editor, implement(1));
  await all.editor.shell('pawl check');
  await passReviews(all.editor);
  await all.editor.shell('pawl check');
  await dispatch(all.editor, pass);
  return all;
}

test('what is set aside is named by its own path, not by the source folder above it', async () => {
  const { project, editor, tree } = await completed();
  project.write({ '.git/info/exclude': `${project.read('.git/info/exclude')}\n*.log\n` });
  tree.write({ 'src/logs/a.log': 'a', 'src/logs/b.log': 'b' });
  expect(editor.pawl('finish merge').out).toContain('Set aside src/logs, which');
});

describe('pawl worktree', () => {
  test('an uncommitted task list brings its spec, and replaces nothing in the worktree', async () => {
    const project = makeProject(NODE_PROJECT, { branch: 'main' });
    const tasks = '# Tasks: Sums\n\n## Phase 1: Build\n\n- [ ] T001 Add product in src/product.js\n';
    project.write({ 'specs/1/tasks.md': tasks, 'specs/1/spec.md': '# Spec\n', 'specs/1/plan.md': '# Theirs\n' });
    project.write({ 'specs/1/specs/sums/spec.md': '# Sums\n' });
    const tree = projectAt(project.json('worktree feature').path, project.env);
    tree.write({ 'specs/1/plan.md': '# Mine\n' });
    expect(tree.pawl('start specs/1/tasks.md --inline')).toMatchObject({
      code: 0,
      out: expect.not.stringContaining('left alone'),
    });
    expect(tree.read('specs/1/specs/sums/spec.md')).toBe('# Sums\n');
    expect([tree.read('specs/1/spec.md'), tree.read('specs/1/plan.md')]).toEqual(['# Spec\n', '# Mine\n']);
  });

  test('the main branch needs consent, and the run and its uncommitted plan follow into an ignored worktree', async () => {
    const { project, editor, waiting, tree } = await inWorktree();
    expect(waiting).toMatchObject({ state: 'waiting', step: { kind: 'approval' } });
    expect(tree.root).toBe(join(project.root, '.worktrees/feature'));
    expect(tree.read(PLAN_PATH)).toBe(planText(1));
    expect(project.git('status', '--porcelain')).toBe('?? docs/');
    expect(editor.next().step.kind).toBe('implement');
    expect(editor.json('worktree')).toMatchObject({ reused: true, path: tree.root });
  });

  test('a folder that the project already has is used, and a failing baseline is reported', () => {
    const project = makeProject({ ...NODE_PROJECT, 'test/bad.test.js': 'throw new Error("already broken");' });
    mkdirSync(join(project.root, 'worktrees'));
    const { code, out } = project.pawl('worktree try');
    expect(code).toBe(1);
    expect(out).toMatch(/worktrees\/try.*The baseline fails/s);
  });

  test('writes and commits in another checkout or branch are refused, and other paths are left alone', async () => {
    const { project, editor, tree } = await inWorktree();
    for (const refused of [
      await editor.write(join(project.root, 'src/stray.js'), ''),
      await editor.classify(`git -C "${project.root}" commit -am x`),
      await editor.classify(`cd "${project.root}" && echo 1 > stray.js`),
    ]) {
      expect(refused).toMatchObject({ permission: 'deny', reason: expect.stringContaining(tree.root) });
    }
    expect((await editor.classify('git switch -c other && git commit -am x')).reason).toContain('commits to feature');
    expect((await editor.write(join(scratch(), 'notes.txt'), '')).ran).toBe(true);
    expect((await editor.classify('git checkout test && git commit -am x')).permission).toBeUndefined();
  });

  test('a deleted worktree is named, and made again with its commits', async () => {
    const { project, editor, tree } = await inWorktree();
    await dispatch(editor, implement(1));
    await editor.shell('pawl check');
    rmSync(tree.root, { recursive: true });
    editor.place.cwd = project.root;
    expect(editor.next().missing[0]).toMatch(/is gone.*pawl worktree/);
    expect(editor.json('worktree').step.kind).toBe('spec-review');
  });
});

describe('pawl finish', () => {
  test('refuses while the run is open', async () => {
    const { editor } = await inWorktree();
    expect(editor.pawl('finish merge')).toMatchObject({ code: 1, err: expect.stringContaining('not complete') });
  });

  test('offers the choices, merges, and removes its own worktree; rulings outlive it', async () => {
    const { project, editor, tree } = await completed();
    expect(editor.json('finish').choices).toEqual(['merge', 'pr', 'keep']);
    project.write({ 'other.js': '' });
    project.git('add', 'other.js');
    project.git('commit', '-qm', 'Meanwhile');
    expect(editor.pawl('finish merge').code).toBe(0);
    expect(project.has(sourceFile(1))).toBe(true);
    expect(project.read(PLAN_PATH)).toContain('- [x] **Step 1');
    expect(project.git('status', '--porcelain')).toBe('');
    expect(tree.has('.')).toBe(false);
    expect(project.git('branch', '--format=%(refname:short)')).toBe('main');
    expect(project.json('status').state).toBe('complete');
  });

  test("a hook that refuses the plan's commit is quoted, and the original gets the ticks", async () => {
    const { project, editor } = await completed();
    script(project, '.git/hooks/pre-commit', 'echo markdownlint failed; exit 1');
    expect(editor.pawl('finish merge').out).toMatch(/Merged feature into main.*markdownlint failed/s);
    expect(project.read(PLAN_PATH)).toBe(planText(1).replaceAll('[ ]', '[x]'));
  });

  test.each([
    ['a conflict', { [sourceFile(1)]: 'other\n' }, /would conflict in src\/f1.js/],
    [
      'a merged result that fails',
      { 'test/new.test.js': "if (require('fs').existsSync('src/f1.js')) throw 1;" },
      /merged result fails/,
    ],
  ])('%s changes and removes nothing', async (_, files, told) => {
    const { project, editor, tree } = await completed();
    project.write(files);
    project.git('add', ...Object.keys(files));
    project.git('commit', '-qm', 'Meanwhile');
    const head = project.git('rev-parse', 'HEAD');
    expect(editor.pawl('finish merge')).toMatchObject({ code: 1, err: expect.stringMatching(told) });
    expect(project.git('rev-parse', 'HEAD')).toBe(head);
    expect(tree.git('branch', '--show-current')).toBe('feature');
    expect(project.has(PLAN_PATH)).toBe(true);
  });

  test('keeps a worktree with uncommitted notes, and one that Pawl did not make', async () => {
    const { project, editor, tree } = await completed();
    tree.write({ 'findings.md': 'mine' });
    expect(editor.pawl('finish merge').out).toContain('uncommitted files: findings.md');
    expect(tree.read('findings.md')).toBe('mine');

    const theirs = projectAt(join(scratch(), 'theirs'), project.env);
    project.git('worktree', 'add', '-qb', 'theirs', theirs.root);
    theirs.commit();
    expect(theirs.pawl('finish merge').out).toContain('Pawl did not make it');
    expect(theirs.has('package.json')).toBe(true);
  });

  test('keeps a worktree that holds the only copy of an ignored file', async () => {
    const { project, editor, tree } = await completed();
    project.write({ '.git/info/exclude': '.worktrees\n.env\nnode_modules\n' });
    tree.write({ '.env': 'KEY=1', 'node_modules/a/index.js': '' });
    expect(editor.pawl('finish merge').out).toMatch(/uncommitted files: \.env\./);
    expect(tree.has('.env')).toBe(true);
  });

  test("refuses a branch whose run is paused or another session's, and keeps a branch that is the user's", async () => {
    const { project, editor } = await inWorktree();
    editor.pawl('pause');
    expect(claudeEditor(project).pawl('finish merge feature')).toMatchObject({
      code: 1,
      err: expect.stringContaining('not complete'),
    });
    editor.pawl('abandon');
    project.git('switch', '-qc', 'develop');
    project.commit();
    expect(project.pawl('finish merge develop').out).toContain('is yours, and is kept');
    expect(project.git('rev-parse', 'develop')).toBe(project.git('rev-parse', 'main'));
  });

  test('an ignored plan follows into a worktree, and other drafts are not committed', () => {
    const project = makeProject({ ...NODE_PROJECT, '.gitignore': 'docs/plans\n' });
    project.write({ [PLAN_PATH]: planText(1), 'docs/specs/draft.md': 'Mine.' });
    const tree = projectAt(project.json('worktree next').path, project.env);
    expect(tree.json(`start ${PLAN_PATH}`).step.id).toBe('task-1');
    expect(tree.git('rev-parse', 'HEAD')).toBe(project.git('rev-parse', 'HEAD'));
  });

  test('pushes for a pull request, and discards only on confirmation', async () => {
    const { project, editor, tree } = await completed();
    const remote = scratch();
    project.git('init', '-q', '--bare', remote);
    project.git('remote', 'add', 'origin', remote);
    expect(editor.pawl('finish pr').code).toBe(0);
    expect(project.git('rev-parse', 'origin/feature')).toBe(tree.git('rev-parse', 'HEAD'));
    expect(editor.pawl('finish discard')).toMatchObject({ code: 1, err: expect.stringContaining('Task 1') });
    expect((await editor.classify('pawl finish discard --confirm feature')).permission).toBe('ask');
    expect(tree.has('.')).toBe(true);
  });
});

test("lanes lie inside a session's worktree, which is as far as its subagents can write", async () => {
  const project = makeProject({ ...NODE_PROJECT, [PLAN_PATH]: planText(2) }, { branch: 'main' });
  const tree = projectAt(`${project.root}.worktrees/w`, project.env);
  project.git('worktree', 'add', '-qb', 'w', tree.root);
  const editor = claudeEditor(project);
  editor.place.cwd = tree.root;
  await editor.shell(`pawl start ${PLAN_PATH} --parallel`);
  expect((await editor.shell('pawl lanes')).output).toContain(`task-1 has ${tree.root}/.worktrees/`);
  expect(tree.git('status', '-s')).toBe('');
});
