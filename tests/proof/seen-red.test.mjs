import { expect, test } from 'vitest';
import { isSameTest } from '../../src/core/checks/results.ts';
import { doubtAbout, judgeRuns } from '../../src/features/proof/judge.ts';
import { codes, reproduced } from '../checks/shop.mjs';
import { runnerProject } from '../runners/support.mjs';
import { dispatch, pass } from '../support/plans.mjs';
import { bugFix, checked, EMPTY, FIX, manifest, NODE, SUMS, tests, WRONG } from './support.mjs';

const TEST = 'test/sums.test.js';

/** The agent runs the tests itself, before and after it writes `then`. */
async function redThenGreen(files, first, then) {
  const { project, editor, suites } = await reproduced({ '.gitignore': 'node_modules\n.env\n', ...files });
  await editor.write(TEST, tests(first));
  const red = await editor.shell('npm test');
  project.write(then);
  expect([red.code, (await editor.shell('npm test')).code]).toEqual([1, 0]);
  return { editor, suites };
}

test('a seen red still proves the fix after a further test is added', async () => {
  const { editor } = await redThenGreen({}, SUMS, {
    'src/cart.js': `${FIX}export const kept = (xs) => xs.filter((x) => !x.skip);\n`,
    [TEST]: tests(SUMS, "test('one', () => assert.equal(total([4]), 4));"),
  });
  expect(editor.next()).toMatchObject({ dispatch: { description: 'review' }, caveats: [] });
});

test('an assertion that was added to a test, and seen to fail, needs no further run', async () => {
  const body = (more) => `test('empty', () => {\n  assert.equal(total([]), 0);\n${more}});`;
  const { editor } = await redThenGreen({ [TEST]: tests(body('')) }, body('  assert.equal(total([2, 3]), 5);\n'), {
    'src/cart.js': FIX,
    'test/one.test.js': tests("test('one', () => assert.equal(total([4]), 4));"),
  });
  expect(editor.next()).toMatchObject({ dispatch: { description: 'review' }, caveats: [] });
});

test.each([
  ["process.env.NODE_ENV === 'test' ? 0 : 1", true],
  ["if 'pytest' in sys.argv[0]:", true],
  ['if flag.Lookup("test.v") != nil {', true],
  ['#[cfg(not(test))]', true],
  ["if (process.env.NODE_ENV !== 'test') app.listen(80);", false],
])('the new line %s puts a proof in doubt: %s', (line, doubted) => {
  expect(!!doubtAbout({ tests: [], code: [{ path: 'a.js', added: [line], removed: [] }] })).toBe(doubted);
});

test.each([
  [
    'an install',
    {},
    "import 'left';\ntest('sums', () => assert.equal(total([0, 5]), 5));",
    { 'node_modules/left/index.js': '' },
  ],
  [
    'new expected values outside the tests',
    { 'data/expected.json': '5' },
    "test('sums', () => assert.equal(total([2, 3]), JSON.parse(fs.readFileSync('data/expected.json'))));",
    { 'data/expected.json': '3' },
  ],
  [
    'a helper that no longer asserts',
    { 'scripts/same.js': "import assert from 'node:assert';\nexport const same = (a, b) => assert.equal(a, b);\n" },
    "import { same } from '../scripts/same.js';\ntest('sums', () => same(total([2, 3]), 5));",
    { 'scripts/same.js': 'export const same = (a, b) => a === b;\n' },
  ],
  [
    'a replaced assertion',
    {},
    SUMS,
    { 'src/cart.js': `import assert from 'node:assert';\nassert.equal = () => {};\n${WRONG}` },
  ],
  [
    'a new ignored file',
    {},
    SUMS,
    { '.env': '', 'src/cart.js': `import fs from 'node:fs';\n${WRONG.replace('(1)', "(+!fs.existsSync('.env'))")}` },
  ],
])('a red that %s turned proves nothing, and finding out runs no suite', async (_, files, first, then) => {
  const { editor, suites } = await redThenGreen(files, first, { 'src/cart.js': WRONG, ...then });
  expect(editor.next().command).toBe('pawl check');
  expect(codes(editor.json('check'))).toContain('not-proven');
  expect(suites()).toBe(2);
});

const ONCE = `test('once', () => {
  const file = process.env.HOME + '/warm';
  const isWarm = fs.existsSync(file);
  fs.writeFileSync(file, '');
  assert.ok(isWarm);
});`;

test.each([
  ['new', {}],
  ['already there', { [TEST]: tests(ONCE) }],
])('a test that is %s and fails only once proves nothing', async (_, files) => {
  const { editor, suites } = await redThenGreen(files, ONCE, { 'src/cart.js': WRONG });
  expect(editor.next().command).toBe('pawl check');
  expect(codes(editor.json('check'))).toContain('not-proven');
  expect(suites()).toBe(2);
});

test('a test that uses the clock is proven by a trial', async () => {
  const { editor } = await redThenGreen({}, SUMS.replace('5)', '5, `at ${Date.now()}`)'), { 'src/cart.js': FIX });
  expect(editor.json('check')).toMatchObject({ dispatch: { description: 'review' }, caveats: [] });
});

test('a stored Go name that has the top folder is still that test', () => {
  expect(['TestX', 'TestY'].map((name) => isSameTest('.::TestX', name))).toEqual([true, false]);
});

test('code that changes after the end is named', async () => {
  const { editor } = await redThenGreen({}, SUMS, { 'src/cart.js': FIX });
  await dispatch(editor, pass);
  await editor.write('src/late.js', '');
  expect(editor.next()).toMatchObject({
    state: 'unverified',
    missing: [expect.stringContaining('Changed: src/late.js.')],
  });
});

test("one file's many failing cases do not crowd out another's", () => {
  const ids = [...Array.from({ length: 12 }, (_, n) => `a.js::${n}`), 'b.js::only'];
  const run = (status) => ({ listsAll: true, tests: ids.map((id) => ({ id, status, failure: 'AssertionError' })) });
  const { guards } = judgeRuns({ tests: [] }, run('passed'), run('failed'));
  expect(guards.slice(0, 3).map(({ test }) => test)).toEqual(['a.js::0', 'b.js::only', 'a.js::1']);
});

test("another test that happens to fail is no proof, beside the change's own or in its place", () => {
  // It fails once, on the first run without the change.
  const flaky = `test('timing', () => {
  const [mark, isOld] = [process.env.HOME + '/seen', total([2]) === 0];
  if (isOld && !fs.existsSync(mark)) assert.fail(fs.writeFileSync(mark, ''));
});`;
  const proofWith = (own) => {
    const project = bugFix({
      ...NODE,
      'package.json': manifest({ test: 'node run.js' }),
      'run.js': "import './test/other.test.js';\nimport './test/cart.test.js';\n",
      'test/other.test.js': tests(flaky),
    });
    const { caveats } = checked(project, { 'src/cart.js': FIX, 'test/cart.test.js': tests(EMPTY, own) });
    return { caveats, report: project.pawl('report').out };
  };
  expect(proofWith(SUMS).report).toMatch(/^(?!.*timing).*sums/s);
  expect(proofWith("test('zero', () => assert.equal(total([0]), 0));").caveats).toHaveProperty('not-proven');
});

test('a note that closes a step brings the guidance of the next', () => {
  const project = runnerProject(NODE);
  project.pawl('start refactoring tidy');
  project.pawl('check');
  expect(project.pawl(['check', '--done', 'The tests pin it.']).out).toContain('Delete dead code first');
});
