import { makeProject } from '../tests/support/project.mjs';
import { median, round } from './timing.mjs';

const FILES = 50_000;

function wallTime(run) {
  const began = performance.now();
  const { all } = run();
  return { ms: performance.now() - began, all };
}

/** What `pawl check` takes to prove a fix whose checks have passed already. */
export function measure() {
  const shop = makeProject({
    ...Object.fromEntries(
      Array.from({ length: FILES }, (_, n) => [`src/${n % 500}/m${n}.js`, `exports.n = ${n % 100};\n`]),
    ),
    'package.json': '{ "scripts": { "test": "node --test test/" } }\n',
    'src/cart.js': 'exports.total = 0;\n',
  });
  shop.env.TMPDIR = shop.home;
  shop.pawl('start bug-fix total');
  shop.pawl('done seen');
  const rounds = [1, 2, 3, 4].map((n) => {
    shop.write({
      'src/cart.js': `exports.total = ${n};\n`,
      'test/cart.test.js': `require('node:test')('total', () => require('node:assert').equal(require('../src/cart').total, ${n}));\n`,
    });
    const tests = wallTime(() => shop.run('npm', ['test'])).ms;
    shop.pawl('check test');
    const { ms, all } = wallTime(() => shop.pawl('check'));
    if (!all.includes('Proven')) throw new Error(all);
    return { tests, ms, without: wallTime(() => shop.pawl('check')).ms };
  });
  const later = (key) => median(rounds.slice(1).map((each) => each[key]));
  const limit = round(2 * later('tests') + 1000, 0);
  return [
    { measure: 'The changed tests by themselves', value: round(later('tests'), 0), unit: 'ms' },
    {
      measure: 'The first proof among 50,000 files',
      value: round(rounds[0].ms - later('without'), 0),
      unit: 'ms',
      limit,
    },
    { measure: 'A later proof', value: round(later('ms') - later('without'), 0), unit: 'ms', limit },
  ];
}
