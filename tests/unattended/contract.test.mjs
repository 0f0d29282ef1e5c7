import { describe, expect, test } from 'vitest';
import { COUNTING, night, records, setCount, TERMS } from '../support/night.mjs';

describe('the terms', () => {
  test('what cannot both pass and fail is no finish condition', async () => {
    const { editor } = await night({ terms: '' });
    const faults = {
      '8 hours': 'is a time',
      'work for two hours': 'is a time',
      'until 7am': 'is a time',
      'sleep 28800': 'waits for the clock',
      '[ $(date +%H) -ge 7 ]': 'waits for the clock',
      true: 'cannot fail',
      'npm test || true': 'cannot fail',
      'npm test; echo done': 'cannot fail',
      false: 'cannot pass',
      'make it better': 'is not a command',
      'npm test passes': 'is not a command',
      '코드를 개선해': 'is not a command',
    };
    for (const [until, fault] of Object.entries(faults)) {
      const { code, err } = editor.pawl(['contract', '--until', until, '--way-out', 'Stop']);
      expect({ until, code, err }).toEqual({ until, code: 1, err: expect.stringContaining(fault) });
    }
    expect(editor.pawl(['contract', '--way-out', 'Stop']).err).toContain('needs a finish condition');
    expect(editor.pawl(['contract', '--until', 'npm test']).err).toContain('needs a way out');
    expect(editor.pawl(['contract', '--until', 'npm test', '--way-out', 'Stop', '--allow', 'anything']).code).toBe(2);
    expect(editor.next().step.id).toBe('agree-the-contract');
    const fine = ['! grep -rq TODO src', 'test -f done.txt', '[[ -f a ]]', 'CI=1 npm test && echo ok'];
    const { contract } = editor.json(['contract', ...fine.flatMap((each) => ['--until', each]), '--way-out', 'Stop']);
    expect(contract.until.map(({ command }) => command)).toEqual(fine);
  });

  test('the condition cannot be weakened: not by new terms, nor by editing its script', async () => {
    const manifest = (goal) => JSON.stringify({ scripts: { test: 'node run-tests.js', goal } });
    const { editor } = await night({
      files: { ...COUNTING, 'package.json': manifest('node check.js') },
      terms: 'pawl contract --until "npm run goal" --way-out Stop',
    });
    expect(editor.json(['contract', '--until', 'test -f check.js']).contract.until).toHaveLength(2);
    expect(editor.pawl('contract --rounds 99').code).toBe(1);
    expect(editor.pawl(['contract', 'Count to one']).code).toBe(1);
    await editor.write('package.json', manifest('node -e 0'));
    await editor.shell('npm run goal');
    expect(editor.next().missing[0]).toContain('The script behind `npm run goal` was changed');
    await editor.write('package.json', manifest('node check.js'));
    await editor.write('check.js', '');
    await editor.shell('npm run goal');
    expect(editor.next().missing[0]).toContain('Must not change: check.js');
    expect(editor.pawl(['skip', 'Too hard']).code).toBe(1);
  });

  test('a condition that held before any work does not finish the run', async () => {
    const { editor } = await night({ terms: 'pawl contract --until "npm test" --way-out Stop' });
    await editor.shell('npm test');
    expect(editor.next().missing[0]).toContain('passed before any work');
  });
});

describe('permissions', () => {
  const PUSH = 'git push --force origin work';
  const terms = `${TERMS} --allow "force-push work"`;

  test('count once the user approves, and for just what they name', async () => {
    const { project, editor } = await night({ terms });
    expect(editor.next()).toMatchObject({ state: 'waiting', step: { kind: 'approval' } });
    expect((await editor.classify(PUSH)).permission).toBe('ask');
    expect(editor.pawl('approve').code).toBe(1);
    expect((await editor.classify('pawl contract --allow "drop *" && pawl approve')).permission).toBe('deny');
    const asked = await editor.shell('pawl approve', { yes: true });
    expect(asked.reason).toContain('Permissions: force-push work');

    expect((await editor.classify(PUSH)).permission).toBeUndefined();
    expect(records(project, 'permitted')).toMatchObject([{ action: 'force-push', target: 'work', via: 'contract' }]);
    const beyond = [`${PUSH} main`, 'git push -f origin work:main', 'git push -d origin work', `${PUSH} --no-verify`];
    for (const command of beyond) expect((await editor.classify(command)).permission, command).toBe('deny');

    await editor.shell('pawl contract --allow "force-push work" --allow "force-push main"');
    expect((await editor.classify('git push -f origin main')).permission).toBe('deny');
    expect((await editor.classify(PUSH)).permission).toBeUndefined();
  });

  test('a headless run goes on without them, until the user types their yes', async () => {
    const { project, editor } = await night({ terms, attended: false });
    expect(editor.next()).toMatchObject({ state: 'active', step: { id: 'work-in-rounds' } });
    expect(records(project, 'parked')).toMatchObject([{ question: 'May the run force-push work?' }]);
    expect((await editor.classify(PUSH)).permission).toBe('deny');
    await editor.prompt('/pawl:approve');
    expect((await editor.classify(PUSH)).permission).toBeUndefined();
  });

  test('a refusal is parked once, with the grant that lifts it', async () => {
    const { project, editor } = await night();
    const command = 'kubectl apply -n staging -f k8s.yaml';
    await editor.classify(command);
    expect(await editor.classify(command)).toMatchObject({
      permission: 'deny',
      reason: expect.stringContaining('parked'),
    });
    expect(records(project, 'parked')).toMatchObject([
      { options: ['Allow it: /pawl:grant deploy staging', 'Run it yourself', 'Leave it'], fallback: 'Leave it' },
    ]);
    await editor.prompt('/pawl:grant deploy staging');
    await editor.prompt('/pawl:grant delete src/old/');
    for (const allowed of [command, 'npm run deploy:staging', 'rm -r src/old/a'])
      expect((await editor.classify(allowed)).permission, allowed).toBeUndefined();
    for (const other of [
      `${command} --context prod`,
      'kubectl delete ns staging',
      'rm -r src/old/..',
      'rm -r src/older',
    ])
      expect((await editor.classify(other)).permission, other).toBe('deny');
  });
});

describe('rounds', () => {
  test('a change is kept only once checked, green and committed', async () => {
    const { project, editor } = await night();
    const keep = () => editor.pawl(['round', 'keep', 'Count one']);
    await editor.shell(setCount(1));
    expect(keep().err).toContain('Check it first: `node check.js`');
    await editor.shell('node check.js');
    await editor.shell('npm test');
    expect(keep().err).toContain('Commit it first');
    project.commit();
    expect(keep().out).toContain('Round 1 kept.');
    await editor.write('test/broken.test.js', 'throw 1');
    await editor.shell('node check.js');
    await editor.shell('npm test');
    expect(keep().err).toContain('`npm test` fails');
  });

  test("undo takes back the round alone, keeps a patch, and leaves the user's edits", async () => {
    const { project, editor } = await night({ terms: '' });
    project.write({ 'mine.js': 'my draft' });
    await editor.shell(TERMS);
    await editor.shell(`${setCount(-1)} && echo x > 'src/[새].js' && git mv run-tests.js moved.js`);
    expect(editor.pawl(['round', 'undo', 'Count down']).out).toContain('Round 1 undone.');
    expect(project.git('status', '--porcelain')).toBe('?? mine.js');
    expect(project.read(records(project, 'round')[0].evidence.split('Saved as ')[1])).toContain(
      '+module.exports = -1;',
    );
    project.write({ 'mine.js': 'overwritten' });
    expect(editor.pawl(['round', 'undo', 'Oops']).out).toContain('Took back mine.js');
    expect(project.read('mine.js')).toBe('my draft');
  });

  test('a plateau asks for a new approach, and a dead end stops with its reason', async () => {
    const { project, editor } = await night();
    const attempt = (n) => {
      project.write({ 'src/count.js': `module.exports = -${n};` });
      return editor.pawl(['round', 'undo', `Try ${n}`]).out;
    };
    expect([1, 2, 3].map((n) => attempt(n).includes('Plateau'))).toEqual([false, false, true]);
    editor.pawl(['decide', 'Count upwards', '--why', 'Down fails', '--cost', 'A round']);
    expect([4, 5].map(attempt).join()).not.toContain('Plateau');
    expect(attempt(6)).toContain('Dead end: 6 rounds in a row gained nothing.');
    expect(editor.next()).toMatchObject({
      state: 'paused',
      missing: [expect.stringContaining('Not reached: node check.js')],
    });
  });

  test('a question is parked with options and a default', async () => {
    const { project, editor } = await night();
    expect(editor.pawl(['park', 'Which name?']).code).toBe(2);
    editor.pawl(['park', 'Which name?', '--option', 'Tally', '--default', 'Count']);
    expect(records(project, 'parked')).toMatchObject([{ options: ['Tally', 'Count'], fallback: 'Count' }]);
  });
});

test('under a contract, an undo needs no dialog where edits need none', async () => {
  const { editor } = await night({ terms: '' });
  const permission = async (command, permission_mode) =>
    (await editor.hook('PreToolUse', { tool_name: 'Bash', tool_input: { command }, permission_mode })).permission;
  expect(await permission('pawl round undo x', 'acceptEdits')).toBeUndefined();
  await editor.shell(TERMS);
  expect(await permission('pawl round undo "It failed" && pawl next', 'acceptEdits')).toBe('allow');
  expect(await permission('pawl round undo x', 'default')).toBeUndefined();
  for (const line of [
    'pawl round undo x --run other',
    'pawl round undo $X',
    'pawl resume --run other && pawl round undo x',
    'pawl round undo x && pawl check',
  ])
    expect(await permission(line, 'acceptEdits')).toBeUndefined();
});
