import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { runTests } from '../../src/features/checks/io/runners/run-tests';
import { readOutput } from '../../src/features/checks/runners/read-output';
import { isTestFile } from '../../src/features/checks/runners/test-files';
import { runProgram } from '../../src/system/process/run';
import { PAWL } from '../support/project.mjs';
import { runnerProject, scripts, testWith } from './support.mjs';

const check = (project, command, more) =>
  runTests({ command, root: project.root, dir: '.', env: project.env, ...more });
const isGone = (project) =>
  vi.waitFor(
    () => expect(project.run('ps', ['-o', 'stat=', '-p', project.read('pid').trim()]).out).toMatch(/^(Z|$)/),
    10_000,
  );
const nodeTest = (body) => ({ 'a.test.js': `const test = require('node:test');\n${body}` });

test.each([
  ['no-such-runner --all', {}, 'not-installed', /no-such-runner/],
  ['npm test', { 'package.json': scripts({ test: 'no-such-runner' }) }, 'not-installed', /no-such-runner/],
  ['node --test', {}, 'no-tests', /ran no test/],
  ['node --test', nodeTest("test.skip('a', () => {});"), 'no-tests', /skipped/],
  ['node --test', nodeTest("process.exit(0);\ntest('a', () => {});"), 'no-tests', /ran no test/],
  ['node --test && false', nodeTest("test('a', () => {});"), 'failed', /though no test failed/],
  ["printf '1..3\\nok 1\\n'", {}, 'cut-off', /unfinished TAP/],
  ['echo \'<testsuite><testcase name="a"/>\' > junit.xml', {}, 'cut-off', /unfinished JUnit/],
])('%s %j is neither a pass nor a failed test', async (command, files, outcome, problem) => {
  expect(await check(runnerProject(files), command)).toMatchObject({
    outcome,
    problem: expect.stringMatching(problem),
    counts: { failed: 0 },
  });
});

testWith('pytest')('a test that exits the process leaves no pass, and a missing module is no failure', async () => {
  const project = runnerProject({ 'test_a.py': 'import os\ndef test_a(): os._exit(0)\n' });
  expect((await check(project, 'pytest')).outcome).toBe('cut-off');
  expect((await check(project, 'python3 -m no_such_runner')).outcome).toBe('not-installed');
});

test('a masked failure is a failure, and an unknown runner has only its exit code', async () => {
  const project = runnerProject(nodeTest("test('a', () => { throw 1; });"));
  expect(await check(project, 'node --test >/dev/null || true')).toMatchObject({ outcome: 'failed', exit: 0 });
  expect(await check(project, 'test "$CI" = true')).toMatchObject({ outcome: 'passed', runners: [] });
  const noisy = await check(project, "printf 'ok\\nTAP version 13\\nok 1\\n1..1\\n'");
  expect(noisy).toMatchObject({ outcome: 'passed', counts: { passed: 1 } });
  expect(await check(project, 'false | cat')).toMatchObject({ outcome: 'failed', runners: [] });
});

test('a script that never ends is stopped with its children, even if it ignores the request', async () => {
  const project = runnerProject({});
  const run = await check(project, "trap '' TERM; sleep 600 & echo $! > pid; wait", { timeoutMs: 1000 });
  expect(run).toMatchObject({ outcome: 'timed-out', problem: expect.stringContaining('watches') });
  await isGone(project);
});

test('a stray child is neither waited for nor left running', async () => {
  const project = runnerProject({});
  const ran = await runProgram('sleep 600 & echo $! > pid; cat; echo no >&2', {
    cwd: project.root,
    env: project.env,
    input: 'yes',
  });
  expect(ran).toMatchObject({ exit: 0, stdout: 'yes', output: expect.stringContaining('no') });
  await isGone(project);
});

test('ending Pawl ends the check', async () => {
  const project = runnerProject({});
  const pawl = spawn(process.execPath, [PAWL, 'verify', '--', 'sleep 600 & echo $! > pid; wait'], {
    cwd: project.root,
    env: project.env,
  });
  await vi.waitFor(() => expect(project.read('pid')).toMatch(/\d/), 60_000);
  pawl.kill('SIGTERM');
  await once(pawl, 'exit');
  await isGone(project);
});

test('200 MB of output leaves a short result and a private log with both ends', async () => {
  const project = runnerProject({});
  const log = join(project.home, 'check.log');
  const run = await check(project, 'echo first; head -c 200000000 /dev/zero; echo; echo last', { log });
  expect([run.outcome, run.output.length]).toEqual(['passed', 20_000]);
  expect([statSync(log).mode & 0o777, statSync(log).size < 20e6]).toEqual([0o600, true]);
  const text = project.read(log);
  expect([text.slice(0, 5), text.slice(-5)]).toEqual(['first', 'last\n']);
});

test.each([
  ['3 passed, 1 warning in 0.12s\r\n', 'passed'],
  ['\u001b[32m=== 3 passed in 61.0s (0:01:01) ===\u001b[0m', 'passed'],
  ['4 deselected in 0.01s', 'no-tests'],
  ['?   \tshop\t[no test files]\n', 'no-tests'],
  ['ok  \tshop\t0.1s [no tests to run]\n', 'no-tests'],
  ['ok  \tshop/z\t0.1s\nFAIL\n', 'failed'],
  ['# pass 2\n# fail 0\n', 'passed'],
  ['# pass 2\n', undefined],
  ['  3 passing (4ms)\n', undefined],
  ['Tests:       2 passed, 2 total\n', undefined],
  ['Test Suites: 1 failed, 1 passed, 2 total\nTests:       2 passed, 2 total\n', 'failed'],
  [' Test Files  1 passed (1)\n      Tests  2 passed (2)\n     Errors  1 error\n', 'failed'],
  ['# pass 2\n# fail 0\nmake: *** [Makefile:2: test] Error 1\n', undefined],
  ['test result: ok. 0 passed; 0 failed; 0 ignored; 0 measured\n', undefined],
  ['pytest 9.0.3', undefined],
  ['all tests passed', undefined],
])('the output %j reads as %s', (text, outcome) => expect(readOutput(text)?.outcome).toBe(outcome));

test('test files are told from source', () => {
  const tests = [
    'a.test.ts',
    'x/a_test.go',
    'test_a.py',
    'tests/data/x.json',
    'src/test/java/A.java',
    'CartTest.kt',
    'Shop.Tests/A.cs',
    'conftest.py',
    'Tests/A.swift',
    'a_spec.rb',
  ];
  expect(tests.filter((path) => !isTestFile(path))).toEqual([]);
  expect(
    ['src/latest.js', 'contest/a.py', 'src/attest.go', 'src/testing.rs', 'Manifest.java'].filter(isTestFile),
  ).toEqual([]);
});

test('`pawl verify` gives a slow reader all of a long output, and keeps little of it in memory', () => {
  const project = runnerProject({
    'held.cjs': `let most = 0;
setInterval(() => (most = Math.max(most, process.stdout.writableLength)), 5).unref();
process.on('exit', () => console.error(most));`,
  });
  const verify = `node -r ./held.cjs "$0" verify -- 'head -c 40000000 /dev/zero; touch ended'`;
  const line = `${verify} | (until [ -e ended ]; do sleep 0.1; done; wc -c)`;
  const { out, err } = project.run('bash', ['-c', line, PAWL]);
  expect(Number(out)).toBe(40_000_000);
  expect(Number(err)).toBeLessThan(10_000_000);
});
