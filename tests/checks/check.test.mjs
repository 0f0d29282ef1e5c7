import { describe, expect, test } from 'vitest';
import { checkCommand, dispatch, implement } from '../support/plans.mjs';
import { makeProject } from '../support/project.mjs';
import { startedPlan } from '../support/started.mjs';
import { BROKEN, codes, EMPTY, FIX, fixed, manifest, reproduced, SHOP, SUMS, shop, tests, WRONG } from './shop.mjs';

describe('a note that goes with a check', () => {
  test('is recorded first, and the next step is checked without being announced', async () => {
    const { editor } = await shop();
    await editor.shell('pawl start bug-fix total');
    await editor.write('test/sums.test.js', tests(SUMS));
    const { output } = await editor.shell('pawl check --done "The first item is dropped."');
    expect(output).toMatch(/failed: test\/sums.test.js::sums.*Pawl fix/s);
    expect(output).not.toContain('Pawl failing-test');
    expect(editor.pawl('report').out).toContain('The first item is dropped.');
  });

  test('may also be chained before it, at a step that needs both', async () => {
    const { editor } = await shop();
    await editor.shell('pawl start refactoring tidy');
    await editor.shell('pawl done "The cart tests pin it." && pawl check');
    expect(editor.next().step.id).toBe('reshape');
  });

  test('does not hide the check from the guard', async () => {
    const { editor } = await shop({ '.pawl/config.yaml': 'testCommand: git push --force origin main\n' });
    expect(await editor.classify('pawl check --done "A note."')).toMatchObject({
      reason: expect.stringContaining('git push --force'),
    });
  });
});

test('a task of documents is not asked to mend a test that already failed', async () => {
  const plan =
    '# Docs\n\n### Task 1: Explain\n\n- Modify: `README.md`\n\n- [ ] Add the line "It sums." to `README.md`.\n';
  const { editor } = await shop({
    'test/cart.test.js': tests(EMPTY, BROKEN),
    'README.md': '',
    'docs/plans/a.md': plan,
  });
  await editor.shell('git switch -qc docs && pawl start docs/plans/a.md');
  await editor.agent(editor.next().dispatch, async (agent) => {
    await agent.write('README.md', 'It sums.\n');
    await agent.shell('git commit -qam Explain && pawl check');
    return 'STATUS: DONE';
  });
  expect(editor.next().step).toMatchObject({ id: 'task-1', kind: 'spec-review' });
});

describe('a bug fix', () => {
  test('runs the whole suite once, ends with no caveat, and its pass is reused afterwards', async () => {
    const { editor, red, started, suites } = await fixed();
    expect(started.output).toContain('Check test: `npm test`, from package.json.');
    expect(red).toMatchObject({
      code: 1,
      output: expect.stringMatching(/failed: test\/sums.test.js::sums[\s\S]*3 == 5/),
    });
    expect(editor.next().command).toBe('pawl check');
    expect(await editor.shell('pawl check')).toMatchObject({
      code: 0,
      output: expect.stringContaining('passed (3 tests)'),
    });
    await editor.agent(editor.next().dispatch, () => 'VERDICT: pass');
    expect(editor.next()).toMatchObject({ state: 'complete', caveats: [] });
    expect(editor.json('check').checks).toMatchObject([{ name: 'test', outcome: 'passed', reused: true }]);
    expect(editor.json('start refactoring tidy').missing).toEqual([expect.stringContaining('Record the result')]);
    expect(suites()).toBe(1);
  });

  test('goes on past a test that already failed, but not past its own', async () => {
    const { editor } = await fixed({ 'test/cart.test.js': tests(EMPTY, BROKEN) }, WRONG);
    expect(editor.json('check')).toMatchObject({
      step: { id: 'fix' },
      checks: [{ outcome: 'failed', old: ['test/cart.test.js::database'] }],
    });
    await editor.write('src/cart.js', FIX);
    expect((await editor.shell('pawl check')).code).toBe(0);
    expect(editor.next()).toMatchObject({
      step: { id: 'review' },
      caveats: [{ code: 'old-failures', text: expect.stringContaining('database') }],
    });
  });

  test('whose defect is a test that already failed is not done while that still fails', async () => {
    const { editor } = await reproduced({ 'test/cart.test.js': tests(EMPTY, SUMS) });
    await editor.shell('npm test');
    await editor.write('src/cart.js', WRONG);
    expect(editor.json('check').missing.join()).toContain('What was seen to fail still does: test/cart.test.js::sums');
  });

  test('has no caveat for a search while its tests are still to come', async () => {
    const { editor } = await reproduced();
    await editor.shell('pawl verify -- grep -q slice src/cart.js');
    expect(editor.next().caveats).toEqual([]);
  });

  test('with every test skipped has no pass', async () => {
    const { editor } = await fixed();
    await editor.shell('sed -i.bak "s/^test(/test.skip(/" test/*.js && rm test/*.bak');
    expect(editor.json('check')).toMatchObject({ step: { id: 'fix' }, checks: [{ outcome: 'no-tests' }] });
  });

  test('that is run again until it passes is flaky', async () => {
    const coin =
      "test('coin', () => { const f = process.env.HOME + '/n'; fs.appendFileSync(f, 'x'); assert.ok(fs.statSync(f).size > 1); });";
    const { editor } = await fixed();
    await editor.write('test/coin.test.js', tests(coin));
    expect([(await editor.shell('npm test')).code, (await editor.shell('npm test')).code]).toEqual([1, 0]);
    expect(editor.next().caveats).toContainEqual({ code: 'flaky', text: expect.stringContaining('coin') });
  });

  test('calls a test flaky, not old, when it is known to be and fails on both sides by chance', async () => {
    const coin = "test('coin', () => assert.ok(fs.existsSync(process.env.HOME + '/heads')));";
    const { editor, project } = await shop({ 'test/coin.test.js': tests(coin) });
    await editor.shell('pawl check');
    project.write({ '../home/heads': '' });
    await editor.shell('pawl check');
    await editor.shell('rm "$HOME/heads" && pawl start refactoring tidy');
    await editor.write('src/cart.js', `${WRONG}export const more = 1;\n`);
    expect(codes(editor.json('check test'))).toEqual(['flaky']);
  });

  test('is blocked by another suite that fails on the final code, whoever ran it', async () => {
    const { editor } = await fixed({
      'package.json': manifest({ test: 'node --test', 'test:e2e': 'node e2e.js' }),
      'e2e.js': "import { total } from './src/cart.js';\nif (total([1, 1]) !== 1) throw Error('checkout broke');\n",
    });
    await editor.shell('npm run test:e2e');
    await editor.shell('npm test');
    expect(editor.json('check')).toMatchObject({
      state: 'active',
      command: 'pawl check',
      missing: [expect.stringContaining('test:e2e')],
    });
    expect(editor.pawl('report').out).toMatch(/Checks that do not pass[\s\S]*test:e2e/);
  });
});

describe('a quick check', () => {
  const LINT = `import fs from 'node:fs';
for (const file of fs.readdirSync('src'))
  fs.readFileSync('src/' + file, 'utf8').split('\\n').forEach((line, n) => {
    if (line.startsWith('var ')) { console.log('src/' + file + ':' + (n + 1) + ' error: no var'); process.exitCode = 1; }
  });\n`;

  test('blocks on a new complaint before the suite runs, and not on an old one', async () => {
    const files = {
      'package.json': manifest({ test: 'node --test', lint: 'node lint.js' }),
      'lint.js': LINT,
      'src/old.js': 'var a;\n',
    };
    const { editor, suites } = await fixed(files, `${FIX}var b;\n`);
    expect(await editor.shell('pawl check')).toMatchObject({
      code: 1,
      output: expect.stringContaining('src/cart.js:2 error'),
    });
    expect(suites()).toBe(0);
    await editor.write('src/cart.js', FIX);
    const view = editor.json('check');
    expect([view.step.id, codes(view)]).toEqual(['review', ['old-failures']]);
  });

  test('that is not installed is left out, and said to be', async () => {
    const { editor } = await fixed({ 'package.json': manifest({ test: 'node --test', lint: 'no-such-linter .' }) });
    expect((await editor.shell('pawl check')).output).toMatch(/lint could not run.*Left out/);
    expect(editor.next().step.id).toBe('review');
  });
});

describe('a changed check', () => {
  const MISSING = { '.pawl/config.yaml': 'testCommand: no-such-runner\n' };

  test('takes one approval in mid-run, and leaves no caveat', async () => {
    const { editor, red } = await fixed(MISSING);
    expect(red.output).toMatch(/could not run[\s\S]*pawl config set testCommand/);
    expect(editor.next().step.id).toBe('failing-test');
    await editor.shell('git stash -q && pawl config set testCommand "npm test"');
    expect(editor.json('check')).toMatchObject({ state: 'waiting', step: { kind: 'approval' } });
    expect((await editor.shell('pawl approve')).permission).toBe('ask');
    await editor.shell('pawl approve', { yes: true });
    await editor.shell('pawl check');
    await editor.write('src/cart.js', FIX);
    await editor.shell('pawl check');
    await editor.agent(editor.next().dispatch, () => 'VERDICT: pass');
    expect(editor.next()).toMatchObject({ state: 'complete', caveats: [] });
  });

  test('is a caveat when nobody is there to approve it', async () => {
    const { editor } = await reproduced(MISSING, { attended: false });
    await editor.shell('pawl config set testCommand "npm test"');
    expect(editor.json('check')).toMatchObject({
      checks: [{ command: 'npm test' }],
      caveats: [{ code: 'check-changed' }],
    });
  });

  test('is a caveat when it was narrowed before the run, until the user approves', async () => {
    const { editor } = await shop();
    await editor.shell('pawl config set testCommand "node --test test/cart.test.js"');
    expect(codes(editor.json('start bug-fix total'))).toEqual(['check-changed']);
    await editor.prompt('/pawl:approve');
    expect(codes(editor.next())).toEqual([]);
  });

  test("is a caveat when an exported variable leaves its runner's tests out", async () => {
    const { editor } = await reproduced({ '.pawl/config.yaml': 'testCommand: node src/cart.js\n' });
    await editor.shell('export PYTEST_ADDOPTS="-p no:cacheprovider"; pawl check');
    expect(codes(editor.next())).toEqual(['exit-code-only']);
    await editor.shell('export PYTEST_ADDOPTS="-q -k empty"; pawl check --again');
    expect(codes(editor.next())).toContain('check-changed');
  });

  test('is a caveat when its script runs less, and none when it runs more', async () => {
    const { editor, project } = await reproduced({
      'package.json': manifest({ test: 'npm run unit', unit: 'node --test' }),
    });
    project.write({ 'package.json': manifest({ test: 'npm run unit', unit: 'node --test test/cart.test.js' }) });
    expect(codes(editor.next())).toEqual(['check-changed']);
    project.write({ 'package.json': manifest({ test: 'npm run unit && node e2e.js', unit: 'node --test' }) });
    expect(codes(editor.next())).toEqual([]);
  });
});

test("an implementer's check runs its task's command, and shows it no dispatch", async () => {
  const { editor } = await startedPlan({ tasks: 1 });
  let said;
  await dispatch(editor, async (self) => {
    await implement(1)(self);
    said = await self.shell('pawl check --again');
    return 'STATUS: DONE';
  });
  expect(said).toMatchObject({ code: 0, output: expect.stringContaining(`${checkCommand(1)}\` passed`) });
  expect(said.output).not.toContain('Agent input');
});

describe('with no run', () => {
  test('--list runs nothing, and a project may lie below the git root', () => {
    const project = makeProject(Object.fromEntries(Object.entries(SHOP).map(([path, text]) => [`web/${path}`, text])));
    expect(project.json('check --list', { cwd: 'web' })).toEqual({
      checks: [{ name: 'test', command: 'npm test', dir: 'web', source: 'web/package.json' }],
    });
    expect(project.has('../home/suites')).toBe(false);
    expect(project.pawl('check nope', { cwd: 'web' })).toMatchObject({
      code: 2,
      err: expect.stringContaining('has: test'),
    });
  });

  test('a second check waits for the first and reuses it, and nothing is left in the project', () => {
    const project = makeProject(SHOP);
    const { code, out } = project.run('bash', ['-c', 'pawl check & pawl check; wait $!']);
    expect([code, out.match(/passed \(2 tests\)/g).length, project.read('../home/suites')]).toEqual([0, 2, 'x']);
    expect(project.git('status', '--porcelain', '--ignored')).toBe('');
  });
});

test('a pass after a failure of the same code says so, and that test is tried again the next time', () => {
  const once =
    "test('once', () => { const f = process.env.HOME + '/n'; fs.appendFileSync(f, 'x'); assert.ok(fs.statSync(f).size > 1); });";
  const project = makeProject({ ...SHOP, 'test/once.test.js': tests(once) });
  project.write({ 'src/cart.js': FIX });
  expect(project.pawl('check')).toMatchObject({ code: 1, out: expect.stringContaining('check again') });
  expect(project.pawl('check').out).toContain('Failed and then passed on the same code: test/once.test.js::once.');
  project.write({ '../home/n': '', 'src/more.js': '' });
  expect(project.pawl('check')).toMatchObject({ code: 0, out: expect.stringContaining('Failed and then passed') });
});

test('a line that breaks the code, tests it and restores it gets no remark once the code is checked', async () => {
  const { editor } = await shop({ 'src/cart.js': FIX });
  const line = 'echo "throw 1;" >> src/cart.js; npm test; git checkout -q src';
  await editor.shell('pawl check');
  expect(JSON.stringify(await editor.shell(line))).not.toContain('cannot tell');
  await editor.write('more.js', '');
  expect(JSON.stringify(await editor.shell(line))).toContain('cannot tell');
});

describe('a result with old failures', () => {
  const OLD = { 'test/cart.test.js': tests(EMPTY, BROKEN) };

  test('is reused after its run, and by the next run', async () => {
    const { editor, suites } = await fixed(OLD);
    await editor.shell('pawl check');
    await editor.agent(editor.next().dispatch, () => 'VERDICT: pass');
    expect(await editor.shell('pawl check')).toMatchObject({
      output: expect.stringMatching(/no new failures.*Already run/s),
    });
    await editor.shell('git add -A && git commit -qm Fix');
    await editor.prompt('Now tidy it.');
    editor.pawl('start refactoring tidy');
    expect(codes(editor.json(['done', 'The cart tests pin it.']))).toEqual(['old-failures']);
    expect(suites()).toBe(1);
  });

  test("with no run is no fault of the agent's edit, and is still a failure to anyone else", async () => {
    const { editor, project } = await shop(OLD);
    await editor.write('src/cart.js', FIX);
    expect((await editor.shell('pawl check')).code).toBe(0);
    expect(project.pawl('check')).toMatchObject({ code: 1, out: expect.stringContaining('Nothing new fails') });
  });

  test('is not reused for a change from other code, which the test may have passed on', async () => {
    const project = makeProject({ ...SHOP, 'test/cart.test.js': tests(EMPTY, SUMS), 'src/cart.js': FIX });
    const outcome = () => project.json('check').checks[0].outcome;
    project.write({ 'src/cart.js': WRONG });
    project.commit();
    project.write({ 'src/more.js': '' });
    expect(outcome()).toBe('failed-before');
    project.git('reset', '-q', 'HEAD~');
    expect(outcome()).toBe('failed');
  });
});
