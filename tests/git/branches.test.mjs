import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { branchOf, findRepo, trunkNames } from '../../src/system/git/repo.ts';
import { baseBranchOf, listWorktrees, mergeTarget } from '../../src/system/git/worktrees.ts';
import { marked } from './marks.mjs';

const [major, minor] = execFileSync('git', ['--version'], { encoding: 'utf8' }).match(/\d+/g).map(Number);

test.each([
  ['switch -qc release; switch -qc fix', 'release'],
  ['branch release; switch -qc fix release', 'release'],
  ['switch -qc release; switch -qc fix; switch -q main; switch -q fix', 'release'],
  ['switch -qc develop; commit -qm more --allow-empty; switch -qc fix; reflog expire --all --expire=now', 'develop'],
  ['switch -qc gone; switch -qc fix; branch -D gone', 'main'],
  ['branch -m develop', 'develop'],
])('after `%s` the work began on %s', (commands, expected) => {
  const p = marked(undefined, { branch: 'main' });
  for (const command of commands.split('; ')) p.git(...command.split(' '));
  expect(baseBranchOf(p.repo())).toBe(expected);
});

test('a branch that was made during a run goes back to the one that the run opened on', () => {
  const p = marked();
  const began = { branch: 'work', baseBranch: 'main' };
  expect(mergeTarget(p.repo(), began)).toBe('main');
  p.git('switch', '-qc', 'fix');
  expect(mergeTarget(p.repo(), began)).toBe('work');
});

test("any remote's default branch is a trunk", () => {
  const p = marked();
  p.git('symbolic-ref', 'refs/remotes/upstream/HEAD', 'refs/remotes/upstream/stable/2');
  expect(trunkNames(p.repo())[0]).toBe('stable/2');
});

test.skipIf(major === 2 && minor < 45)('a reftable has branches and trunks like any other', () => {
  const p = marked(undefined, { init: false });
  const git = (...args) => execFileSync('git', args, { cwd: p.root });
  git('init', '-q', '--ref-format=reftable', '-b', 'fix');
  git('symbolic-ref', 'refs/remotes/origin/HEAD', 'refs/remotes/origin/stable');
  expect([branchOf(p.repo()), trunkNames(p.repo())[0]]).toEqual(['fix', 'stable']);
});

test('a bare clone has no checkout, and a checkout with a stray core.bare keeps its branch', () => {
  const p = marked();
  p.git('clone', '-q', '--bare', '.', '../bare.git');
  p.git('-C', '../bare.git', 'worktree', 'add', '-q', '../linked', 'main');
  expect(listWorktrees(findRepo(join(p.root, '../linked')))).toMatchObject([{ bare: true }, { branch: 'main' }]);
  p.git('config', 'core.bare', 'true');
  expect(listWorktrees(p.repo())).toMatchObject([{ bare: false, branch: 'work' }]);
});
