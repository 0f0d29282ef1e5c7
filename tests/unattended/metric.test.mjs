import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { night, records } from '../support/night.mjs';
import { NODE_PROJECT, scratch } from '../support/project.mjs';

// It prints the cost plus 0, 1 or 2 in turn, and leaves an untracked file behind as real harnesses do.
const HARNESS = `const fs = require('fs');
fs.appendFileSync('runs.out', 'x');
console.log('warming up 3 workers');
console.log('p95: ' + (require('./src/cost.js') + (fs.statSync('runs.out').size % 3)) + ' ms');
`;
const cost = (n) => ({ 'src/cost.js': `module.exports = ${n};\n` });
const files = { ...NODE_PROJECT, ...cost(100), 'bench.js': HARNESS };

async function climbing(options = '', playbook = 'hillclimb') {
  const { project, editor } = await night({
    playbook,
    files,
    terms: `pawl metric "node bench.js" --lower --runs 3 ${options}`,
  });
  const measure = (changes = {}) => {
    project.write(changes);
    return editor.json(['verify', '--', 'node', 'bench.js']);
  };
  expect(measure()).toMatchObject({ outcome: 'baseline', median: 101, samples: [101, 102, 100] });
  await editor.shell('npm test');
  return { project, editor, measure };
}

test('a change is accepted only if it beats the best by more than the noise, with the tests green', async () => {
  const { project, editor, measure } = await climbing('--target 50');
  expect(measure(cost('100 /* hopeful */'))).toMatchObject({
    exit: 1,
    summary: expect.stringContaining('Rejected, within the noise: 101 ms against 101'),
  });
  expect(editor.pawl(['round', 'keep', 'Luck']).err).toContain('has not accepted');
  editor.pawl(['round', 'undo', 'Luck']);
  expect(project.read('src/cost.js')).toContain('100');
  expect(measure({ ...cost(10), 'test/sum.test.js': 'throw 1' }).summary).toContain('Rejected, `npm test` fails');
  editor.pawl(['round', 'undo', 'Skip the work']);

  expect(measure(cost(80))).toMatchObject({
    exit: 0,
    outcome: 'accepted',
    missing: [expect.stringContaining('the target is 50')],
  });
  project.git('commit', '-qam', 'Index');
  expect(editor.pawl(['round', 'keep', 'Index']).code).toBe(0);
  expect(measure(cost(90)).summary).toContain('Rejected, worse: 91 ms against 81');
  editor.pawl(['round', 'undo', 'Sort']);
  expect(measure(cost(40)).step).toMatchObject({ id: 'review', kind: 'review' });
  expect(records(project, 'round').map(({ outcome }) => outcome)).toEqual([
    'undone',
    'undone',
    'kept',
    'undone',
    'kept',
  ]);

  // After a reviewer's fix the gain has to hold, not grow.
  expect(measure(cost(45))).toMatchObject({ exit: 1, missing: [expect.stringContaining('has not beaten it')] });
  expect(measure(cost('40 /* tidier */'))).toMatchObject({ exit: 0, command: 'pawl check' });
});

test('neither the harness nor the target can change after the baseline', async () => {
  const { project, editor } = await climbing('--target 50');
  expect(editor.pawl(['metric', 'node bench.js', '--lower', '--target', '99']).code).toBe(1);
  project.write({ 'bench.js': "console.log('1 ms')" });
  expect(editor.pawl('verify')).toMatchObject({ code: 1, err: expect.stringContaining('Must not change: bench.js') });
});

test('the target is not enough before the least number of attempts', async () => {
  const { project, editor, measure } = await climbing('--target 50 --attempts 2');
  expect(measure(cost(40)).missing[0]).toContain('1 more attempt to make');
  project.git('commit', '-qam', 'Index');
  editor.pawl(['round', 'keep', 'Index']);
  expect(measure(cost(41)).step.id).toBe('climb');
  expect(editor.json(['round', 'undo', 'Inline']).step.id).toBe('review');
});

test('a harness that prints no clear number is a failure, not zero, and can be mended until the baseline', async () => {
  const { project, editor } = await night({
    playbook: 'perf-issue',
    files,
    terms: 'pawl metric "node bench.js" --lower --runs 3',
  });
  const printing = (text, code = 0) => {
    project.write({ 'bench.js': `console.log(${JSON.stringify(text)}); process.exitCode = ${code};` });
    return editor.json('verify');
  };
  const faults = {
    '': 'no number',
    'NaN ms': 'no number',
    'v1.2.3': 'no number',
    '12,5 ms': 'decimal comma',
    '3 runs, 9 ms': 'several',
  };
  for (const [text, fault] of Object.entries(faults))
    expect(printing(text)).toMatchObject({
      exit: 1,
      outcome: 'failed',
      samples: [],
      summary: expect.stringContaining(fault),
    });
  expect(printing('0', 3).summary).toBe('Failed: the harness exited 3.');
  editor.pawl(['metric', 'node bench.js', '--higher', '--label', 'rate']);
  expect(printing('3 runs, rate: \u001b[1m1,234.5\u001b[0m ops/s\r\nbye')).toMatchObject({
    outcome: 'baseline',
    median: 1234.5,
  });
});

test('visual parity needs named baselines, and no differing pixel', async () => {
  const { project, editor } = await night({
    playbook: 'visual-parity',
    files: { ...files, ...cost(0), 'bench.js': "console.log(require('./src/cost.js'))", 'shots/a.png': 'a' },
    terms: 'pawl metric "node bench.js" --lower --target 0 --runs 3 --freeze shots && pawl verify',
  });
  project.write(cost(1));
  editor.pawl(['done', 'Button moved']);
  expect(editor.json('verify').missing[0]).toContain('At 1; the target is 0.');
  project.write({ ...cost('0 /* ported */'), 'shots/a.png': 'retaken' });
  expect(editor.next().missing[0]).toContain('Must not change: shots/a.png');
  project.write({ 'shots/a.png': 'a' });
  expect(editor.json('verify').exit).toBe(0);
  expect(editor.next().step.kind).toBe('review');
});

test('a machine that grows quieter is no gain, and one that grows busier hides none', async () => {
  const clock = join(scratch(), 'load');
  const bench = `console.log(require('./src/cost.js') * require('fs').readFileSync(${JSON.stringify(clock)}, 'utf8'));`;
  writeFileSync(clock, '2');
  const terms = 'pawl metric "node bench.js" --lower --runs 3 && pawl verify && pawl check';
  const { project, editor } = await night({ playbook: 'hillclimb', files: { ...files, 'bench.js': bench }, terms });
  writeFileSync(clock, '1');
  project.write(cost('100 /* same */'));
  expect(editor.json('verify').summary).toBe('Rejected, within the noise: 100 against 100, from 3 samples.');
  writeFileSync(clock, '3');
  project.write(cost(80));
  expect(editor.json('verify').summary).toBe('Accepted: 240 against 300, from 3 samples.');
});

test('a harness that reads the checkout wherever it runs is judged against the stored samples', async () => {
  const { project, editor } = await night({ playbook: 'hillclimb', files, terms: '' });
  project.write({ 'bench.js': `console.log(require(${JSON.stringify(join(project.root, 'src/cost.js'))}));` });
  await editor.shell('pawl metric "node bench.js" --lower --runs 3 && pawl verify && pawl check');
  project.write(cost(80));
  expect(editor.json('verify').summary).toBe('Accepted: 80 against 100, from 3 samples.');
});

test('pawl check takes every measurement, and a kept round needs no dialog', async () => {
  const terms = 'pawl metric "node bench.js" --lower --runs 3 --target 50';
  const { project, editor } = await night({ playbook: 'hillclimb', files, terms });
  expect(editor.next().command).toBe('pawl check');
  expect(editor.pawl('check').out).toMatch(/^Baseline: 101 ms.*\nCheck test passed[\s\S]*Pawl climb/);
  project.write(cost(120));
  expect(editor.pawl('check')).toMatchObject({ code: 1, out: expect.stringContaining('Rejected, worse') });
  project.write(cost(80));
  expect(editor.pawl('check')).toMatchObject({ code: 0, out: expect.stringContaining('Accepted') });
  const asked = (command) => editor.hook('PreToolUse', { tool_name: 'Bash', tool_input: { command } });
  expect((await asked('pawl round keep Index')).permission).toBe('allow');
  expect((await asked('pawl round undo Index')).permission).not.toBe('allow');
});

test('the guard sees the harness that pawl check would run', async () => {
  const { project, editor } = await night({ playbook: 'hillclimb', files, terms: '' });
  project.pawl(['metric', 'git push --force origin main; echo 1', '--lower', '--run', editor.next().run]);
  const { permission } = await editor.hook('PreToolUse', { tool_name: 'Bash', tool_input: { command: 'pawl check' } });
  expect(permission).toMatch(/ask|deny/);
});
