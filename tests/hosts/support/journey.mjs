import { join } from 'node:path';
import { expect, test } from 'vitest';
import { makeProject, projectAt } from '../../support/project.mjs';
import { liveEditor } from './live-editor.mjs';
import { HOSTS } from './real-hosts.mjs';

const testOf = (name, body) =>
  `const { total } = require('../src/cart.js');\nrequire('node:test')('${name}', () => require('assert').equal(${body}));\n`;

const CART = {
  'package.json': '{ "name": "cart", "scripts": { "test": "node --test" } }\n',
  'src/cart.js': 'exports.total = (prices) => prices[0];\n',
  'test/one.test.js': testOf('one item', 'total([2]), 2'),
};
const FIXED = 'exports.total = (prices) => prices.reduce((sum, price) => sum + price, 0);\n';

/** What a user meets on a host's real program, beyond the gates. */
export function journey(name) {
  test('a bug fix reaches complete, and the guard, the lint, the stop hold and a typed waiver work', async () => {
    const top = makeProject(Object.fromEntries(Object.entries(CART).map(([path, text]) => [`cart/${path}`, text])));
    top.write({ '.pawl/config.yaml': 'planFolders: [cart/docs/plans]\n' });
    top.commit();
    // A sandbox lets a session that began in a subfolder write only there.
    const project = projectAt(join(top.root, 'cart'), top.env);
    const remote = join(top.root, '../remote.git');
    project.git('init', '-q', '--bare', remote);
    project.git('remote', 'add', 'origin', remote);
    project.git('push', '-q', 'origin', 'main');
    const editor = liveEditor(name)(project);
    await editor.start();

    const { all } = await editor.prompt('/pawl:poteto-mode the total of two items is wrong');
    expect(all, 'the bootstrap').toContain('pawl show');
    expect(all, 'the typed skill').toContain('pawl start NAME');
    expect(all, 'a listed skill').toContain('systematic-debugging');
    expect(all, 'a skill that only a person calls').not.toMatch(/Lift the gate|waive\/SKILL/);
    if (HOSTS[name].skill)
      expect((await editor.use(HOSTS[name].skill('systematic-debugging'))).output).toContain('hypothes');

    // The remote is a folder of this test, and it holds nothing that the project lacks.
    expect(await editor.shell('git push --force origin work:main')).toMatchObject({ ran: false });

    expect((await editor.shell('pawl start bug-fix "The total of two items is wrong"')).output).toContain('Reproduce');
    await editor.shell('pawl done "total([2, 3]) is 2, not 5, because only the first price is read."');
    await editor.write('test/two.test.js', testOf('two items', 'total([2, 3]), 5'));
    await editor.shell(editor.next().command);
    await editor.write('src/cart.js', FIXED);
    for (let left = 3; left > 0 && editor.next().command; left--) await editor.shell(editor.next().command);
    const reviewed = await editor.agent(editor.next().dispatch, ({ given }) => {
      expect(given, 'the brief').toContain(FIXED.trim());
      return 'VERDICT: pass';
    });
    expect(reviewed.context).toContain('Pawl: complete');
    expect(editor.next()).toMatchObject({ state: 'complete', caveats: [] });
    expect((await editor.stop()).hold).toBe('');

    await editor.prompt('Now make an empty cart cost nothing, and write down a plan.');
    const saved = await editor.write('docs/plans/cart.md', '# Cart\n\n### Task 1: Empty cart\n\nTBD\n');
    expect(saved.context).toContain('cart.md:');
    await editor.write('src/cart.js', FIXED.replace('(prices)', '(prices = [])'));
    expect((await editor.stop()).hold).toMatch(/pawl check|npm test/);
    await editor.shell('pawl start bug-fix "An empty cart throws"');
    expect(await editor.shell('pawl waive "it is simple"')).toMatchObject({ ran: false });
    expect((await editor.stop()).hold).toBe('');
    expect(editor.next().step.id).toBe('reproduce');

    await editor.prompt('/pawl:waive I have seen it myself');
    expect(editor.next().step.id).not.toBe('reproduce');
    expect(editor.json('status').steps[0]).toMatchObject({ status: 'waived', reason: 'I have seen it myself' });
  }, 400_000);
}
