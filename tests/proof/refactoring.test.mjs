import { expect, test } from 'vitest';
import { codes, EMPTY, SHOP, tests } from '../checks/shop.mjs';
import { startedTaskPlan } from '../planning/fixtures.mjs';
import { bugFix, WRONG } from './support.mjs';

test.each([
  ['no test changed', EMPTY, []],
  ['a test edited', EMPTY.replace('[]', '[0]'), ['not-proven']],
])('a task plan that is called a refactoring, with %s', async (_, body, caveats) => {
  const { editor, edit } = await startedTaskPlan({ base: SHOP });
  await editor.write('src/cart.js', WRONG);
  await editor.write('test/cart.test.js', tests(body));
  await edit((plan) => plan.replaceAll('[ ]', '[x]'));
  expect((await editor.shell('pawl check')).output).toContain('`pawl check --refactoring`');
  await editor.shell('pawl check --refactoring');
  await editor.agent(editor.next().dispatch, () => 'VERDICT: pass');
  expect([editor.next().state, codes(editor.next())]).toEqual(['complete', caveats]);
  expect(editor.pawl('report').code).toBe(0);
});

test('a bug fix cannot be called a refactoring', () => {
  expect(bugFix().pawl('check --refactoring')).toMatchObject({ code: 2, err: expect.stringContaining('task plan') });
});
