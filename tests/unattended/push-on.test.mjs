// Users of other plugins report a Stop hook that blocks over and over, even during background work, and burns quota.
import { expect, test } from 'vitest';
import { night, records, setCount, TERMS } from '../support/night.mjs';

const again = { stop_hook_active: true };

test('a stop is never held twice without progress', async () => {
  const { editor } = await night();
  expect((await editor.stop()).hold).toContain('Check the finish condition on this code: `node check.js`');
  await editor.shell('node check.js');
  expect((await editor.stop(again)).hold).toContain('does not pass yet');
  await editor.shell('node check.js');
  await editor.shell('pawl done "Still thinking"');
  expect(await editor.stop(again)).toMatchObject({ hold: '', notice: expect.stringContaining('no progress') });
  expect((await editor.stop()).hold).toBe('');
});

test('going back to an earlier state is not progress', async () => {
  const { editor } = await night();
  const held = [];
  for (const n of [1, 2, 1]) {
    await editor.shell(setCount(n));
    held.push((await editor.stop({ stop_hook_active: held.length > 0 })).hold !== '');
  }
  expect(held).toEqual([true, true, false]);
});

test("a stop is not held during background work, after another hook's hold, or with no contract in force", async () => {
  const { project, editor } = await night({ terms: '' });
  expect((await editor.stop()).hold).toBe('');
  await editor.shell(`${TERMS} --allow "publish npm"`);
  expect(await editor.stop()).toMatchObject({ hold: '', notice: expect.stringContaining('Permissions: publish npm') });
  await editor.prompt('/pawl:approve');
  expect((await editor.stop({ background_tasks: [{ id: 'b1', type: 'shell' }] })).hold).toBe('');
  expect((await editor.stop(again)).hold).toBe('');
  expect(records(project, 'pushed')).toEqual([]);
  expect(editor.next().state).toBe('active');
});

test("holds are capped by the contract's limit, which only the user renews", async () => {
  const { project, editor } = await night({ terms: `${TERMS} --rounds 2` });
  const workThenStop = async (n) => {
    await editor.shell(setCount(-n));
    return editor.stop({ stop_hook_active: n > 1 });
  };
  await workThenStop(1);
  await workThenStop(2);
  expect(await workThenStop(3)).toMatchObject({ hold: '', notice: expect.stringContaining('The limit of 2 rounds') });
  await editor.shell('pawl resume');
  expect((await workThenStop(4)).hold).toBe('');
  expect(records(project, 'pushed')).toHaveLength(2);
  await editor.prompt('Go on.');
  await editor.shell('pawl resume');
  expect((await workThenStop(5)).hold).toContain('The run is not finished');
});

test('edits that change no result reach a plateau, then a dead end', async () => {
  const { editor } = await night();
  const stops = [];
  for (let n = 1; n <= 7; n++) {
    await editor.shell(setCount(-n));
    await editor.shell('node check.js');
    const { hold, notice } = await editor.stop({ stop_hook_active: n > 1 });
    stops.push(/Plateau|Dead end/.exec(hold + notice)?.[0] ?? 'push');
  }
  expect(stops).toEqual(['push', 'push', 'push', 'Plateau', 'Plateau', 'Plateau', 'Dead end']);
});
