import { claudeEditor } from '../support/claude-editor.mjs';
import { makeProject } from '../support/project.mjs';

export const BUG = 'export const total = (xs) => xs.slice(1).reduce((a, b) => a + b, 0);\n';
export const FIX = 'export const total = (xs) => xs.reduce((a, b) => a + b, 0);\n';
export const WRONG = `${BUG}// Mended.\n`;

export const tests = (...bodies) =>
  `import assert from 'node:assert';\nimport fs from 'node:fs';\nimport test from 'node:test';\nimport { total } from '../src/cart.js';\n${bodies.join('\n')}\n`;
export const EMPTY = "test('empty', () => assert.equal(total([]), 0));";
export const SUMS = "test('sums', () => assert.equal(total([2, 3]), 5));";
export const BROKEN = "test('database', () => assert.fail('no database'));";
export const manifest = (scripts) => JSON.stringify({ name: 'shop', type: 'module', scripts });

/** Only a run of the whole suite reaches `other.test.js`, which notes each one in the home folder. */
export const SHOP = {
  'package.json': manifest({ test: 'node --test' }),
  'src/cart.js': BUG,
  'test/cart.test.js': tests(EMPTY),
  'test/other.test.js': tests("test('other', () => fs.appendFileSync(process.env.HOME + '/suites', 'x'));"),
};

export async function shop(files = {}, options = {}) {
  const project = makeProject({ ...SHOP, ...files });
  const editor = claudeEditor(project, options);
  await editor.start();
  await editor.prompt('The total is wrong.');
  const suites = () => (project.has('../home/suites') ? project.read('../home/suites').length : 0);
  return { project, editor, suites };
}

/** A bug fix that has reached its failing test. */
export async function reproduced(files, options) {
  const all = await shop(files, options);
  const started = await all.editor.shell('pawl start bug-fix total && pawl done "The first item is dropped."');
  return { ...all, started };
}

/** The same with the test seen to fail and a fix written, but not yet checked. */
export async function fixed(files, fix = FIX, options = undefined) {
  const all = await reproduced(files, options);
  await all.editor.write('test/sums.test.js', tests(SUMS));
  const red = await all.editor.shell('pawl check');
  await all.editor.write('src/cart.js', fix);
  return { ...all, red };
}

export const codes = (view) => view.caveats.map(({ code }) => code);
