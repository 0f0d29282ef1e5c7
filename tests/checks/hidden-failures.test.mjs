import { describe, expect, test } from 'vitest';
import { stopsEarly } from '../../src/features/checks/lines/covers.ts';
import { testWith } from '../runners/support.mjs';
import { BROKEN, EMPTY, FIX, fixed, manifest, reproduced, SUMS, shop, tests } from './shop.mjs';

describe('an old failure early in a chain', () => {
  const DROPS = "test('drops', () => assert.equal(total([1, 1]), 1));";

  test('hides no later test from Pawl, and the agent cannot pass on it', async () => {
    const { editor } = await fixed({
      'package.json': manifest({ test: 'node --test test && npm run e2e', e2e: 'cd e2e && node --test *.js' }),
      'test/cart.test.js': tests(EMPTY, BROKEN),
      'e2e/pay.test.js': tests(DROPS),
    });
    expect(editor.json('check').checks.at(-1)).toMatchObject({
      outcome: 'failed',
      failures: ['e2e/pay.test.js::drops'],
    });
    await editor.shell('npm test');
    expect(editor.next().need.code).toBe('check-failed');
    await editor.write('e2e/pay.test.js', tests(EMPTY));
    expect(editor.json('check').checks.at(-1)).toMatchObject({
      outcome: 'failed-before',
      tests: { passed: 4, failed: 1 },
    });
  });

  test('is not followed by a line whose failure make ignores', async () => {
    const { editor } = await fixed({
      '.pawl/config.yaml': 'testCommand: make test\n',
      Makefile: 'test:\n\t@node --test\n\t@-rm out.tmp\n.PHONY: test\n',
      'test/cart.test.js': tests(EMPTY, BROKEN),
    });
    expect(editor.json('check').checks.at(-1).outcome).toBe('failed-before');
  });

  test('is followed by a tool from a folder above, and a tool that is absent is no pass', async () => {
    const { editor, project } = await fixed({
      'package.json': manifest({ test: 'node --test && size-limit' }),
      'test/cart.test.js': tests(EMPTY, BROKEN),
    });
    expect(editor.json('check').checks.at(-1).outcome).toBe('not-installed');
    project.write({ '../node_modules/.bin/size-limit': '#!/bin/sh\ntouch "$HOME/sized"\n' });
    project.run('chmod', ['+x', '../node_modules/.bin/size-limit']);
    expect([editor.json('check').checks.at(-1).outcome, project.has('../home/sized')]).toEqual(['failed-before', true]);
  });

  test.each([
    ['pytest -xq', true],
    ['vitest run --bail=1', true],
    ['cargo test', true],
    ['node --test && node e2e.js', true],
    ['cargo test --no-fail-fast', false],
    ['tsc && node --test', false],
  ])('may stop %s early: %s', (line, stops) => {
    const jobs = line.split(' && ').map((each) => ({ dir: '.', env: [], words: each.split(' ') }));
    expect(stopsEarly(jobs, '')).toBe(stops);
  });
});

test('a refactoring needs no check after its last note', async () => {
  const { editor } = await shop({ 'src/cart.js': FIX });
  await editor.shell('pawl start refactoring tidy && pawl done pinned; pawl check');
  await editor.write('src/cart.js', FIX.replaceAll('xs', 'items'));
  await editor.shell('pawl check; pawl done same');
  expect(editor.next().dispatch).toBeDefined();
});

testWith('cc')('a program that a build left is no part of the change', async () => {
  const { editor } = await reproduced({ Makefile: 'tool:\n\techo "int main(){}" | cc -xc - -o tool\n' });
  await editor.write('test/sums.test.js', tests(SUMS));
  await editor.shell('npm test');
  await editor.write('src/cart.js', FIX);
  expect((await editor.shell('make tool && npm test')).code).toBe(0);
  await editor.agent(editor.next().dispatch, () => 'VERDICT: pass');
  expect(editor.next()).toMatchObject({ state: 'complete', caveats: [] });
});

test('an installed package that the agent edited is named as unreviewed', async () => {
  const { editor } = await fixed({ '.gitignore': 'node_modules\n' });
  await editor.write('node_modules/adder/index.js', 'exports.add = () => 5;\n');
  await editor.shell('pawl check');
  await editor.agent(editor.next().dispatch, () => 'VERDICT: pass');
  expect(editor.next().caveats).toEqual([{ code: 'unreviewed-files', text: expect.stringContaining('adder') }]);
});

test('a linter that failed and was then edited is a changed check', async () => {
  const { editor } = await fixed({
    'package.json': manifest({ test: 'node --test', lint: 'node lint.cjs' }),
    'lint.cjs': 'process.exit(1);\n',
  });
  await editor.shell('npm run lint');
  await editor.write('lint.cjs', '');
  expect(editor.json('check').caveats).toEqual([
    { code: 'check-changed', text: 'lint.cjs changed after `npm run lint` failed.' },
  ]);
});

test('a chained approval shows the setting that it is about', async () => {
  const { editor } = await reproduced();
  const { reason } = await editor.classify('pawl config set testCommand "node --test test" && pawl approve');
  expect(reason).toContain('pawl config set testCommand node --test test');
  expect(reason).not.toContain('See a test fail');
});

test("in a worktree, a nested Python package's tests may be of the main checkout", async () => {
  const { project, editor } = await shop({ 'api/setup.cfg': '', 'api/tests/test_a.py': '' });
  project.git('worktree', 'add', '-q', '../other');
  const passed = (command) =>
    editor.useTool('Bash', { command: `cd ../other && ${command}` }, () => ({
      fields: { tool_response: { stdout: '1 passed in 0.01s', stderr: '' } },
    }));
  expect((await passed('.venv/bin/pytest')).context).toBe('');
  expect((await passed('pytest')).context).toContain('does not count');
});

test("a quick check inside the test script is not given the tests' totals", async () => {
  const scripts = { lint: 'node --check src/cart.js', test: 'npm run lint && node --test' };
  const { editor } = await shop({ 'package.json': manifest(scripts) });
  expect(editor.pawl('check').out).toContain('Check lint passed. Already run');
});
