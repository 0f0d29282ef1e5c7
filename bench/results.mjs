import { chmodSync } from 'node:fs';
import { join } from 'node:path';
import { makeProject, PAWL } from '../tests/support/project.mjs';
import { nodeStarts } from './timing.mjs';

const COUNT = 50_000;
const each = (line) => Array.from({ length: COUNT }, (_, n) => line(`adds the items of cart ${n}`, n + 1));
const assertionResults = each((title) => ({ ancestorTitles: ['cart'], title, status: 'passed', failureMessages: [] }));

/** A command that gives a ready-made report, so that only reading it takes time. */
const FORMATS = {
  'JUnit XML': [
    'cp report junit.xml',
    `<testsuite>\n${each((name) => `<testcase classname="cart" name="${name}"/>`).join('\n')}\n</testsuite>`,
  ],
  TAP: ['cat report', `TAP version 13\n${each((name, n) => `ok ${n} - ${name}`).join('\n')}\n1..${COUNT}\n`],
  cargo: [
    'cat report',
    `running ${COUNT} tests\n${each((name) => `test ${name} ... ok`).join('\n')}\ntest result: ok.\n`,
  ],
  'jest and vitest': [
    'jest',
    JSON.stringify({ testResults: [{ name: 'a.test.js', status: 'passed', assertionResults }] }),
  ],
};
const JEST = "#!/usr/bin/env node\nrequire('fs').copyFileSync('report', process.env.PAWL_REPORT);\n";

export const measure = () =>
  Object.entries(FORMATS).flatMap(([name, [command, report]]) => {
    const shop = makeProject({ report, '.gitignore': 'junit.xml\n', 'node_modules/.bin/jest': JEST });
    chmodSync(join(shop.root, 'node_modules/.bin/jest'), 0o755);
    shop.pawl(['config', 'set', 'testCommand', command]);
    const { checks } = shop.json('check');
    if (checks[0].tests?.passed !== COUNT) throw new Error(`${name}: ${JSON.stringify(checks)}`);
    const { ms, megabytes } = nodeStarts([PAWL, 'check', '--again'], { rounds: 3, cwd: shop.root, env: shop.env });
    return [
      { measure: `${name}: pawl check with 50,000 results`, value: ms, unit: 'ms', limit: 1000 },
      { measure: `${name}: its peak memory`, value: megabytes, unit: 'MB', limit: 200 },
    ];
  });
