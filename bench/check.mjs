import { makeProject } from '../tests/support/project.mjs';
import { median, round } from './timing.mjs';

const SUITE_MS = 1000;

/** A suite that takes about a second, in a project of 500 files. */
function project() {
  const sources = Array.from({ length: 500 }, (_, n) => [`src/m${n}.js`, `exports.n = ${n};\n`]);
  return makeProject({
    ...Object.fromEntries(sources),
    'package.json': '{ "scripts": { "test": "node --test" } }\n',
    'test/slow.test.js': `require('node:test')('waits', () => new Promise((done) => setTimeout(done, ${SUITE_MS})));\n`,
  });
}

function wallTime(run) {
  const began = performance.now();
  const { code, all } = run();
  if (code !== 0) throw new Error(all);
  return performance.now() - began;
}

export function measure() {
  const shop = project();
  const rounds = Array.from({ length: 7 }, (_, n) => {
    shop.write({ 'src/m0.js': `exports.n = ${-n - 1};\n` });
    const bare = wallTime(() => shop.run('npm', ['test']));
    return { bare, added: wallTime(() => shop.pawl('check')) - bare, reused: wallTime(() => shop.pawl('check')) };
  });
  const of = (key) => round(median(rounds.map((each) => each[key])), 0);
  return [
    { measure: 'The suite by itself', value: of('bare'), unit: 'ms' },
    { measure: 'What pawl check adds to it', value: of('added'), unit: 'ms', limit: Math.max(300, of('bare') / 10) },
    { measure: 'pawl check on code that has passed', value: of('reused'), unit: 'ms' },
  ];
}
