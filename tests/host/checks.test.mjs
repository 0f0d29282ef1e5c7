import { expect, test } from 'vitest';
import { BROKEN, EMPTY, FIX, SHOP, SUMS, tests } from '../checks/shop.mjs';
import { bash } from '../support/drive.mjs';
import { driveHost, mainTexts, write } from '../support/host.mjs';
import { makeProject } from '../support/project.mjs';

test('a bug fix with an old failure gets its result from a check that ran in the background', async () => {
  const project = makeProject({ ...SHOP, 'test/cart.test.js': tests(EMPTY, BROKEN) });
  const result = await driveHost(project, {
    prompt: 'the cart total is wrong',
    script: [
      bash('pawl start bug-fix total && pawl done "The first item is dropped."'),
      write(project.root, 'test/sums.test.js', tests(SUMS)),
      bash('npm test 2>&1 | tail -40'),
      write(project.root, 'src/cart.js', FIX),
      bash('pawl check; touch ../checked', { run_in_background: true }),
      bash('until test -e ../checked; do sleep 0.2; done; pawl next'),
      'Done.',
      'Done.',
    ],
  });
  const texts = mainTexts(result);
  expect(texts[3]).toContain('Pawl fix');
  expect(texts[6]).toMatch(/Dispatch the reviewer/);
  expect(project.json('next').caveats).toEqual([{ code: 'old-failures', text: expect.stringContaining('database') }]);
});
