import { expect, test } from 'vitest';
import { runTests } from '../../src/features/checks/io/runners/run-tests';
import { readOutput } from '../../src/features/checks/runners/read-output';
import { runnerProject, scripts, testWith } from './support.mjs';

const statuses = ({ tests }) =>
  Object.fromEntries(tests.map((each) => [each.id, each.loadError ? 'unloaded' : each.status]));

/** Runs everything, then a part. Every project has a test named `bad`, which fails with `boom`. */
async function exercise(project, command, { all, only, part, summary, toPart = '' }) {
  const request = { command, root: project.root, dir: '.', env: project.env };
  const whole = await runTests(request);
  expect(statuses(whole), whole.output).toEqual(all);
  expect(whole).toMatchObject({ outcome: 'failed', listsAll: true, narrowed: false });
  expect(whole.tests.find(({ name }) => /bad$/i.test(name)).failure).toContain('boom');
  expect(readOutput(whole.output), whole.output).toMatchObject({ outcome: 'failed', ...summary });
  const narrow = await runTests({ ...request, only, command: command + toPart });
  expect(Object.keys(statuses(narrow)), narrow.output).toEqual(part);
  expect(narrow).toMatchObject({ outcome: 'passed', narrowed: !!only, exit: 0 });
  expect(project.git('status', '--porcelain')).toBe('');
  expect(readOutput(narrow.output), narrow.output).toMatchObject({ outcome: 'passed', failed: [] });
}

const jsFiles = (head, broken = true) => ({
  'test/a.test.js': `${head}describe('cart', () => { it('ok', () => {}); it('ok', () => {}); it('bad', () => { throw new Error('boom'); }); it.skip('later', () => {}); });`,
  'test/b.test.js': `${head}it('other', () => {});`,
  ...(broken && { 'test/c.test.js': `${head}require('./missing');` }),
});
const JS = {
  'test/a.test.js::cart > ok': 'passed',
  'test/a.test.js::cart > ok #2': 'passed',
  'test/a.test.js::cart > bad': 'failed',
  'test/a.test.js::cart > later': 'skipped',
  'test/b.test.js::other': 'passed',
};
const js = (runner) => ({
  all: { ...JS, ...(runner !== 'mocha' && { 'test/c.test.js': 'unloaded' }) },
  only: ['test/b.test.js', 'elsewhere/d.js'],
  part: ['test/b.test.js::other'],
  summary: { runners: [runner], counts: { passed: 3, skipped: 1 } },
});

test('node:test, behind npm and another command', async () => {
  const files = jsFiles("const { describe, it } = require('node:test');\n");
  await exercise(
    runnerProject({ ...files, 'package.json': scripts({ test: 'node -e 0 && node --test test/' }) }),
    'npm test',
    js('node:test'),
  );
});

test('vitest', async () => {
  const files = jsFiles("import { describe, it } from 'vitest';\n");
  await exercise(
    runnerProject(
      { ...files, 'package.json': scripts({}), 'vitest.config.mjs': 'export default { test: { bail: 1 } };' },
      'vitest',
    ),
    'vitest --no-cache --bail 1',
    js('vitest'),
  );
});

test('jest', async () => {
  const project = runnerProject({ ...jsFiles(''), 'package.json': scripts({}, { jest: { transform: {} } }) }, 'jest');
  await exercise(project, 'jest -i --bail 1 test', js('jest'));
});

test('mocha, whose settings name files of their own', async () => {
  const project = runnerProject(
    { ...jsFiles('', false), '.mocharc.json': '{"spec": "test/*.js", "bail": true}' },
    'mocha',
  );
  await exercise(project, 'mocha', js('mocha'));
  project.write(jsFiles(''));
  const run = await runTests({ command: 'mocha', root: project.root, dir: '.', env: project.env });
  expect(statuses(run)).toEqual({ 'test/c.test.js': 'unloaded' });
});

const PYTHON = {
  'tests/__init__.py': '',
  'tests/test_a.py':
    "import unittest\nclass Cart(unittest.TestCase):\n    def test_ok(self): pass\n    def test_bad(self): self.fail('boom')\n    @unittest.skip('no')\n    def test_later(self): pass\n",
  'tests/test_b.py':
    "import subprocess, sys, unittest\nclass B(unittest.TestCase):\n    def test_other(self): subprocess.run([sys.executable, '-m', 'unittest', 'tests.test_a'], capture_output=True)\n",
  'tests/test_c.py': 'import missing\n',
};
const python = (runner, joint) => ({
  all: {
    [`tests/test_a.py::Cart${joint}test_ok`]: 'passed',
    [`tests/test_a.py::Cart${joint}test_bad`]: 'failed',
    [`tests/test_a.py::Cart${joint}test_later`]: 'skipped',
    [`tests/test_b.py::B${joint}test_other`]: 'passed',
    'tests/test_c.py': 'unloaded',
  },
  only: ['tests/test_b.py'],
  part: [`tests/test_b.py::B${joint}test_other`],
  summary: { runners: [runner], counts: { passed: 2, failed: 2, skipped: 1 } },
});

testWith('pytest')('pytest, behind make and a path of its own, with a test that starts a runner', async () => {
  const project = runnerProject({ ...PYTHON, Makefile: 'test:\n\tPYTHONPATH=. pytest -x tests\n' });
  await exercise(project, 'make test', python('pytest', '::'));
});

testWith('python3')('unittest', () => exercise(runnerProject(PYTHON), 'python3 -m unittest', python('unittest', '.')));

testWith('go')('go', async () => {
  const file = (body) => `package p\nimport "testing"\n${body}\n`;
  const project = runnerProject({
    'go.mod': 'module example.com/shop\ngo 1.19\n',
    'a_test.go': file(
      'func TestOk(t *testing.T) {}\nfunc TestBad(t *testing.T) { t.Fatal("boom") }\nfunc TestLater(t *testing.T) { t.Skip() }',
    ),
    'b_test.go': file('func TestOther(t *testing.T) { t.Run("sub", func(t *testing.T) {}) }'),
    'c/c_test.go': file('func TestC(t *testing.T) { missing() }'),
  });
  await exercise(project, 'go test -vet=off ./...', {
    all: {
      TestOk: 'passed',
      TestBad: 'failed',
      TestLater: 'skipped',
      'TestOther/sub': 'passed',
      TestOther: 'passed',
      c: 'unloaded',
    },
    only: ['b_test.go'],
    part: ['TestOther/sub', 'TestOther'],
    summary: { runners: ['go'], failed: ['TestBad'] },
  });
});

testWith('cargo')('cargo, where a failing target does not hide the next', async () => {
  const project = runnerProject({
    'Cargo.toml': '[package]\nname = "shop"\nversion = "0.1.0"\n[lib]\ndoctest = false\n',
    'src/lib.rs': '#[test]\nfn ok() {}\n#[test]\nfn bad() { panic!("boom") }\n#[test]\n#[ignore]\nfn later() {}\n',
    'tests/b.rs': '#[test]\nfn other() {}\n',
  });
  await exercise(project, 'cargo test -q', {
    all: { 'shop ok': 'passed', 'shop bad': 'failed', 'shop later': 'skipped', 'b other': 'passed' },
    only: ['tests/b.rs'],
    part: ['b other'],
    summary: { runners: ['cargo'], failed: ['bad'], counts: { passed: 2, failed: 1, skipped: 1 } },
  });
});

testWith('ctest')('ctest, also where make starts it by its full path', async () => {
  const project = runnerProject({
    'CMakeLists.txt':
      'cmake_minimum_required(VERSION 3.16)\nproject(shop NONE)\nenable_testing()\nadd_test(ok true)\nadd_test(bad sh -c "echo boom; false")\nadd_test(later true)\nset_tests_properties(later PROPERTIES DISABLED TRUE)\n',
  });
  const all = { ok: 'passed', bad: 'failed', later: 'skipped' };
  await exercise(project, 'cmake -S . -B build && ctest --test-dir build', {
    all,
    toPart: ' -R ok',
    part: ['ok'],
    summary: { runners: ['ctest'], failed: ['bad'] },
  });
  const run = await runTests({
    command: 'make test',
    root: project.root,
    dir: 'build',
    env: project.env,
    only: ['x.c'],
  });
  expect([statuses(run), run.narrowed]).toEqual([all, false]);
});

test.each([
  ['JUnit XML', '--test-reporter=junit --test-reporter-destination=junit.xml'],
  ['TAP', '--test-reporter=tap'],
])('%s from a runner that cannot be asked', async (runner, options) => {
  const project = runnerProject(jsFiles("const { describe, it } = require('node:test');\n", false));
  project.write({ 'old-junit.xml': '<testsuite><testcase name="stale"/></testsuite>' });
  await new Promise((resolve) => setTimeout(resolve, 20));
  const run = await runTests({
    command: `"${process.execPath}" --test ${options}`,
    root: project.root,
    dir: '.',
    env: project.env,
  });
  expect(run).toMatchObject({ outcome: 'failed', runners: [runner], counts: { passed: 3, failed: 1, skipped: 1 } });
  expect(run.tests.find(({ status }) => status === 'failed').failure).toContain('boom');
});

testWith('pytest')('in a worktree, an install that points at the main checkout leads to the worktree', async () => {
  const project = runnerProject({
    'src/cart.py': 'TOTAL = 5\n',
    'tests/test_a.py': 'import cart\ndef test_a(): assert cart.TOTAL == 5\n',
  });
  project.git('worktree', 'add', '-q', '.worktrees/w');
  project.write({ '.worktrees/w/src/cart.py': 'TOTAL = 3\n' });
  const env = { ...project.env, PYTHONPATH: `${project.root}/src` };
  const run = await runTests({ command: 'pytest', root: `${project.root}/.worktrees/w`, dir: '.', env });
  expect(statuses(run)).toEqual({ 'tests/test_a.py::test_a': 'failed' });
});

test.each([
  ['node --test', "const { it } = require('node:test');\n", undefined],
  ['jest -i', '', 'jest'],
])('%s is not failed by a worktree inside the checkout, and its chain goes on', async (runner, head, tool) => {
  const project = runnerProject(
    { 'test/a.test.js': `${head}it('ok', () => {});`, 'package.json': scripts({}, { jest: { transform: {} } }) },
    tool,
  );
  project.git('worktree', 'add', '-q', 'inner');
  project.write({ 'inner/test/a.test.js': `${head}it('ok', () => { throw 1; });` });
  const run = (then) => runTests({ command: `${runner} && ${then}`, root: project.root, dir: '.', env: project.env });
  const passed = await run('true');
  expect([passed.outcome, passed.narrowed, statuses(passed)]).toEqual([
    'passed',
    false,
    { 'test/a.test.js::ok': 'passed' },
  ]);
  expect((await run('false')).outcome).toBe('failed');
  // Another runner of the chain still runs everything, whatever its tests are called.
  project.write({ 'checks.py': 'import unittest\nclass A(unittest.TestCase):\n    def test_a(self): self.fail()\n' });
  expect((await run('python3 -m unittest checks')).counts.failed).toBe(1);
});
