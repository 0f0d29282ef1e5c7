import { expect, test } from 'vitest';
import { numbered, prompted, SHOP } from './session.mjs';

const BUG = 'the cart total is wrong';

async function outcomes(actor, files = ['a.js', 'b.js', 'c.js', 'd.js', 'd.js', 'e.js']) {
  const ran = [];
  for (const path of files) ran.push((await actor.write(path, '1;\n')).ran);
  return ran;
}

test('past two files, the next edit is held once, whatever the prompt said', async () => {
  const { editor } = await prompted('bump the version, skip the process');
  expect(await outcomes(editor, ['a.js', 'b.js', 'c.js', 'notes.md'])).toEqual([true, true, true, true]);
  expect((await editor.write('d.js', '1')).reason).toContain(
    '(3 files, 3 lines) and no run is open. Start one with `pawl start PLAYBOOK "GOAL"`',
  );
  expect(await outcomes(editor, ['d.js', 'e.js', 'f.js'])).toEqual([true, true, true]);
});

test('past 30 lines too, by heredoc as by the edit tool', async () => {
  const { editor } = await prompted(BUG);
  await editor.shell(`cat > a.js <<'END'\n${numbered(30)}END`);
  expect((await editor.shell('echo 1 >> a.js')).ran).toBe(true);
  expect((await editor.shell('npm test')).ran).toBe(true);
  expect((await editor.shell('sed -i.bak s/10/20/ src/cart.js')).reason).toContain('(1 file, 31 lines)');
});

test("the user's uncommitted lines are not the session's", async () => {
  const { editor } = await prompted(BUG, { before: (shop) => shop.write({ 'src/cart.js': numbered(200) }) });
  await editor.write('src/cart.js', numbered(201));
  expect((await editor.write('src/cart.js', numbered(202))).ran).toBe(true);
});

test('the size is a setting', async () => {
  const { editor } = await prompted(BUG, { files: { ...SHOP, '.pawl/config.yaml': 'smallChange:\n  files: 1\n' } });
  expect(await outcomes(editor, ['a.js', 'b.js', 'c.js'])).toEqual([true, true, false]);
});

test.each([
  ['a skill loaded by the host', BUG, (editor) => editor.hook('UserPromptExpansion', { command_name: 'pawl:tdd' })],
  ['a skill that was shown', BUG, (editor) => editor.shell('pawl show systematic-debugging')],
  ['a run', BUG, (editor) => editor.shell('pawl start bug-fix total')],
])('never for %s', async (_, prompt, load) => {
  const { editor } = await prompted(prompt);
  await load?.(editor);
  expect(await outcomes(editor)).not.toContain(false);
});

test('never for a subagent (report 27)', async () => {
  const { editor } = await prompted(BUG);
  let ran;
  await editor.agent({ subagent_type: 'general-purpose', prompt: BUG }, async (self) => {
    ran = await outcomes(self);
    expect((await self.hook('UserPromptSubmit', { prompt: BUG })).context).toBe('');
    return 'Done.';
  });
  expect(ran).toEqual(Array(6).fill(true));
});
