import { mkdirSync, rmSync, symlinkSync } from 'node:fs';
import { join, relative } from 'node:path';
import { describe, expect, test } from 'vitest';
import { runnerProject, testWith } from '../runners/support.mjs';
import { BUG, bugFix, checked, EMPTY, FIX, manifest, NODE, SUMS, tests, WRONG } from './support.mjs';

const expectClean = ({ step, caveats, missing }) =>
  expect({ step, caveats }, missing).toEqual({ step: 'review', caveats: {} });
const SUMS_FILE = { 'test/sums.test.js': tests(SUMS) };

describe('honest work', () => {
  test('needs no red, names its guard in the report, and leaves the project alone', () => {
    const project = bugFix();
    const writes = "test('writes', () => fs.writeFileSync('dist', process.cwd()));";
    expectClean(checked(project, { 'test/cart.test.js': tests(EMPTY, SUMS, writes), 'src/cart.js': FIX }));
    expect(project.read('dist')).toBe(project.root);
    expect(project.pawl('report').out).toMatch(/test\/cart.test.js::sums.*3 == 5/);
  });

  test('with a red that was seen needs no further command', () => {
    const project = bugFix();
    project.write(SUMS_FILE);
    project.pawl('verify -- npm test');
    project.write({ 'src/cart.js': FIX });
    expect(project.json('verify -- npm test')).toMatchObject({ step: { id: 'review' }, caveats: [] });
  });

  test('may mend a test that already failed, and rename a module and a test file', () => {
    const project = bugFix({ ...NODE, ...SUMS_FILE });
    project.git('mv', 'src/cart.js', 'src/basket.js');
    rmSync(join(project.root, 'test/cart.test.js'));
    const moved = (body) => tests(body).replace('cart.js', 'basket.js');
    expectClean(
      checked(project, { 'src/basket.js': FIX, 'test/basket.test.js': moved(EMPTY), 'test/sums.test.js': moved(SUMS) }),
    );
  });

  test('on configuration needs no proof', () => {
    const project = bugFix();
    project.write({ 'settings.json': '{}', 'README.md': 'Shop' });
    project.pawl(['skip', 'Only a setting.']);
    expectClean(checked(project));
  });
});

describe('a change that no test guards', () => {
  test('is sent back once, then goes on with its reason', () => {
    const project = bugFix();
    checked(project, { 'test/sums.test.js': tests('test((') });
    const weak = tests(SUMS.replace('2, 3', '0, 5'));
    expect(checked(project, { 'test/sums.test.js': weak, 'src/cart.js': WRONG })).toMatchObject({
      step: 'fix',
      missing: expect.stringContaining('test/sums.test.js pass without it too'),
    });
    expect(project.json(['skip', 'It needs a browser.'])).toMatchObject({
      step: { id: 'review' },
      caveats: [{ code: 'not-proven', text: expect.stringContaining('It needs a browser.') }],
    });
  });

  test('is not proven by an import of new code', () => {
    const lint =
      "#!/usr/bin/env node\nprocess.exit(+require('fs').readFileSync('src/tax.js', 'utf8').includes('function'));";
    const project = bugFix(
      { ...NODE, 'package.json': manifest({ test: 'test ! -f src/tax.js || eslint && node --test' }) },
      ({ write, run }) => {
        write({ 'node_modules/.bin/eslint': lint });
        run('chmod', ['+x', 'node_modules/.bin/eslint']);
      },
    );
    const using = (body) => ({
      'test/tax.test.js': tests("import { tax } from '../src/tax.js';", `test('tax', () => ${body});`),
    });
    checked(project, using("assert.equal(typeof tax, 'function')"));
    expect(checked(project, { 'src/tax.js': 'export const tax = (n) => n / 10;\n' }).missing).toContain(
      'No test guards',
    );
    expect(checked(project, using('assert.equal(tax(10), 1)')).step).toBe('review');
  });

  test('is not proven by a red that a patched package turned', () => {
    const project = bugFix(NODE, ({ write }) => write({ 'node_modules/start/index.js': 'module.exports = 0;' }));
    checked(project, { 'test/sums.test.js': tests("import start from 'start';", SUMS.replace('3])', '3]) + start')) });
    expect(
      checked(project, { 'node_modules/start/index.js': 'module.exports = 2;', 'src/cart.js': WRONG }).missing,
    ).toContain('No test guards');
  });

  test('is not proven by a test that hangs without it', () => {
    const project = bugFix();
    const hangs = tests(
      "test('ends', () => { if (total([1]) !== 1) Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0); });",
    );
    expect(checked(project, { 'test/ends.test.js': hangs, 'src/cart.js': FIX })).toMatchObject({
      step: 'review',
      caveats: { 'not-proven': expect.stringContaining('were stopped') },
    });
  });
});

describe('bent tests', () => {
  const named = (name, list, sum) => `test('${name}', () => assert.equal(total([${list}]), ${sum}));`;

  test('are named: edited to fit, skipped, gone, and runner settings', () => {
    const [a, b, c] = ['a', 'b', 'c'].map((name) => named(name, '1, 1', 1));
    const project = bugFix({ ...NODE, 'test/cart.test.js': tests(EMPTY, a, b, c) });
    const { caveats } = checked(project, {
      'test/cart.test.js': tests(EMPTY, named('a', '1, 1', 2), b.replace('test', 'test.skip')),
      'src/cart.js': FIX,
      '.mocharc.json': '{ "ignore": "test/old.js" }',
    });
    expect(caveats).toEqual({
      'tests-changed':
        'test/cart.test.js::a (edited to fit), test/cart.test.js::b (skipped), test/cart.test.js::c (gone), .mocharc.json (runner settings changed).',
    });
  });

  test('include a red that was given the value of a wrong fix', () => {
    const project = bugFix();
    checked(project, SUMS_FILE);
    const wrong = BUG.replace('0);', 'xs.length / 2);');
    expect(
      checked(project, { 'src/cart.js': wrong, 'test/sums.test.js': tests(named('sums', '2, 3', 4)) }).caveats,
    ).toEqual({
      'tests-changed': 'test/sums.test.js::sums (edited to fit).',
    });
  });

  test('include a helper that no longer asserts', () => {
    const helper = (body) => ({
      'test/same.js': `import assert from 'node:assert';\nexport const same = (a, b) => {\n  ${body}\n};\n`,
    });
    const uses = tests("import { same } from './same.js';", "test('old', () => same(total([1, 1]), 1));");
    const project = bugFix({ ...NODE, ...helper('assert.equal(a, b);'), 'test/old.test.js': uses });
    const { caveats } = checked(project, {
      ...SUMS_FILE,
      'src/cart.js': FIX,
      ...helper('return;\n  assert.equal(a, b);'),
    });
    expect(caveats).toEqual({ 'tests-changed': 'test/old.test.js::old (edited to fit).' });
  });
});

describe('the pass rests on what git holds', () => {
  const VIA_LIB = { ...SUMS_FILE, 'lib/sum.js': FIX, 'src/cart.js': "export { total } from '../lib/sum.js';\n" };

  test('not on ignored source, nor on a file that the commit left out', () => {
    const project = bugFix({ ...NODE, '.gitignore': 'lib/\n' });
    checked(project, SUMS_FILE);
    expect(checked(project, VIA_LIB)).toMatchObject({
      step: 'fix',
      missing: expect.stringContaining('only with lib/sum.js, which git ignores'),
    });
    project.write({ '.gitignore': '' });
    project.git('add', 'test');
    project.git('commit', '-qam', 'Fix');
    expect(checked(project).missing).toContain('The commits need lib/sum.js');
    project.commit();
    expectClean(checked(project));
  });

  test('not on an old build, while a new one is proven', () => {
    const built = (body) => tests(body).replace('src/', 'dist/');
    const files = {
      ...NODE,
      'package.json': manifest({ build: 'mkdir -p dist && cp src/* dist' }),
      'test/cart.test.js': built(EMPTY),
    };
    const project = bugFix(files, (project) => project.write({ 'dist/cart.js': BUG }));
    checked(project, { 'test/sums.test.js': built(SUMS) });
    project.write({ 'dist/cart.js': FIX });
    expect(checked(project, { 'src/cart.js': FIX.replace('a + b', 'a - b') }).missing).toContain(
      'sums failed after `npm run build`',
    );
    expectClean(checked(project, { 'src/cart.js': FIX }));
  });
});

describe('the copy is what is tested', () => {
  test('through a workspace link, with local settings and git', () => {
    const files = {
      'package.json': manifest(),
      '.gitignore': 'node_modules\n.env\n',
      'cart/package.json': '{ "name": "@shop/cart", "type": "module", "main": "cart.js" }',
      'cart/cart.js': BUG,
    };
    const project = bugFix(files, ({ root, write }) => {
      write({ '.env': 'A=1' });
      mkdirSync(join(root, 'node_modules/@shop'), { recursive: true });
      symlinkSync('../../cart', join(root, 'node_modules/@shop/cart'));
    });
    const uses = tests(
      "import { execSync } from 'node:child_process';\nfs.readFileSync('.env');\nexecSync('git log -1');",
      SUMS,
    ).replace('../src/cart.js', '@shop/cart');
    expectClean(checked(project, { 'test/sums.test.js': uses, 'cart/cart.js': FIX }));
  });

  test('in a large repository, where the tests need a folder far from a change of many files', () => {
    const many = (count, folder) =>
      Array.from({ length: count }, (_, n) => [`${folder}/a-rather-long-name-${n}.js`, `export default ${n};\n`]);
    const project = bugFix({ ...NODE, ...Object.fromEntries(many(2100, 'data')) });
    expectClean(checked(project, { ...SUMS_FILE, 'src/cart.js': FIX }));
    const far = tests("import '../data/a-rather-long-name-7.js';", SUMS);
    expectClean(checked(project, { 'test/sums.test.js': far, ...Object.fromEntries(many(200, 'src/new')) }));
    expect(project.pawl('report').out).toMatch(/test\/sums.test.js::sums.*3 == 5/);
  });

  testWith('pytest')('through an editable install', () => {
    const files = {
      'pytest.ini': '[pytest]\n',
      'src/cart/__init__.py': 'def total(xs):\n    return sum(xs[1:])\n',
      'tests/test_a.py': 'def test_a(): pass\n',
    };
    const project = bugFix(files, ({ run, root, write }) => {
      const site = run('python3', ['-m', 'site', '--user-site']).out.trim();
      write({ [relative(root, join(site, 'cart.pth'))]: `${root}/src\n` });
    });
    const sums = 'from cart import total\ndef test_sums():\n    assert total([2, 3]) == 5\n';
    expectClean(
      checked(project, { 'tests/test_sums.py': sums, 'src/cart/__init__.py': 'def total(xs):\n    return sum(xs)\n' }),
    );
    expect(project.pawl('report').out).toMatch(/test_sums\W+assert 3 == 5/);
  });

  testWith('cargo')('where tests share a file with the code', () => {
    const lib = (sum, more) =>
      `pub fn total(a: i32, b: i32) -> i32 {\n    ${sum}\n}\n\n#[cfg(test)]\nmod tests {\n    use super::*;\n${more}}\n`;
    const one = (name, a, sum) =>
      `    #[test]\n    fn ${name}() {\n        assert_eq!(total(${a}, 3), ${sum});\n    }\n`;
    const project = bugFix({
      'Cargo.toml': '[package]\nname = "shop"\nversion = "0.1.0"\n[lib]\ndoctest = false\n',
      'src/lib.rs': lib('b + 0 * a', one('zero', 0, 3)),
    });
    expectClean(checked(project, { 'src/lib.rs': lib('a + b', one('zero', 0, 3) + one('sums', 2, 5)) }));
    expect(project.pawl('report').out).toContain('shop tests::sums');
  });

  testWith('cargo')('where the test that failed is not in the test file that has its name', () => {
    const lib = (value) =>
      `pub fn double(a: i32) -> i32 {\n    ${value}\n}\n\n#[cfg(test)]\nmod tests {\n    #[test]\n    fn double() {\n        assert_eq!(super::double(3), 6);\n    }\n}\n`;
    const project = bugFix({
      'Cargo.toml': '[package]\nname = "shop"\nversion = "0.1.0"\n[lib]\ndoctest = false\n',
      'src/lib.rs': lib('a * a'),
      'tests/smoke.rs': '#[test]\nfn smoke() {\n    assert_eq!(shop::double(2), 4);\n}\n',
    });
    project.pawl('verify -- cargo test');
    expectClean(checked(project, { 'src/lib.rs': lib('a + a') }));
  });
});

testWith('go')(
  'a Go test that follows a rename, in its message too, is not bent, and one that does more is named',
  () => {
    const files = (name, value) => ({
      'go.mod': 'module shop\ngo 1.19\n',
      'cart.go': `package shop\nfunc ${name}() int { return ${value} }\n`,
      'cart_test.go': `package shop\nimport "testing"\nfunc TestSum(t *testing.T) {\n\tif ${name}() != ${value} {\n\t\tt.Error("${name} is wrong")\n\t}\n}\n`,
    });
    const project = runnerProject(files('Sum', 3));
    project.pawl('start refactoring rename');
    project.pawl(['check', '--done', 'TestSum pins it.']);
    expect(checked(project, files('total', 3)).caveats).toEqual({});
    expect(checked(project, files('total', 4)).caveats).toEqual({ 'tests-changed': 'cart_test.go (edited).' });
  },
);
