import { describe, expect, test } from 'vitest';
import { claudeEditor } from '../support/claude-editor.mjs';
import { projectAt } from '../support/project.mjs';
import { startedPlan } from '../support/started.mjs';
import { numbered, prompted, SHOP } from './session.mjs';

const EDIT = ['src/cart.js', 'exports.limit = 20;\n'];
const SILENT = { hold: '', notice: '' };
const UNCHECKED =
  'No passing check on this code. Run `pawl check`, since you changed src/cart.js.\nIf the user told you not to, say so and stop.';

describe('the light path', () => {
  test('a question is silent and writes nothing into the project', async () => {
    const { project, editor, answer } = await prompted('what is a closure?');
    await editor.shell('cat src/cart.js | head -1');
    expect(answer.context).toBe('');
    expect(await editor.stop()).toMatchObject(SILENT);
    expect(project.git('status', '--porcelain', '--ignored')).toBe('');
  });

  test('a small edit and the tests cost no turn, no plan and no review (report 2)', async () => {
    const { project, editor } = await prompted();
    await editor.write(...EDIT);
    await editor.shell('npm test');
    await editor.shell('git commit -qam Limit');
    expect(await editor.stop()).toMatchObject(SILENT);
    expect(project.has('.pawl')).toBe(false);
  });

  test.each([
    [false, { 'src/cart.js': numbered(150), 'README.md': numbered(999), 'package-lock.json': numbered(999) }],
    [true, { 'src/cart.js': numbered(151) }],
    [true, Object.fromEntries(Array.from({ length: 11 }, (_, n) => [`src/m${n}.js`, '1;\n']))],
  ])('a large change is reviewed once, or the user is told: %s', async (large, files) => {
    const { project, editor } = await prompted();
    await editor.hook('PreToolUse', { tool_name: 'mcp__files__write', tool_input: {} });
    project.write(files);
    await editor.shell('npm test');
    expect((await editor.stop()).hold.includes('a large change with no run')).toBe(large);
    expect((await editor.stop({ stop_hook_active: true })).notice.includes('has no passing review')).toBe(large);
  });

  test.each(["set it. Don't finish without running the tests.", "set it, don't run the tests"])(
    'no prompt lifts the hold unseen: %s',
    async (prompt) => {
      const { editor } = await prompted(prompt);
      await editor.write(...EDIT);
      expect((await editor.stop()).hold).toBe(UNCHECKED);
      expect((await editor.stop({ stop_hook_active: true })).notice).toContain('no check has passed');
    },
  );
});

describe('an unchecked change', () => {
  test.each([
    ['needs a database', 'Done. "needs a database" fails.', false],
    ['needs a database', 'Done.', true],
    ['works', 'It works.', true],
  ])('with a failing test %s and the reply %s is held: %s', async (name, reply, held) => {
    const failing = `require('node:test')('${name}', () => { throw new Error('no'); });\n`;
    const { editor } = await prompted(undefined, { files: { ...SHOP, 'test/db.test.js': failing } });
    await editor.write(...EDIT);
    await editor.shell('npm test');
    const { hold, notice } = await editor.stop({ last_assistant_message: reply });
    expect([hold.includes(name), notice.includes(name)]).toEqual([held, !held]);
  });

  test('is held exactly once, and then the user is told (report 18)', async () => {
    const { editor } = await prompted();
    await editor.write(...EDIT);
    expect((await editor.stop()).hold).toBe(UNCHECKED);
    expect(await editor.stop({ stop_hook_active: true })).toMatchObject({
      hold: '',
      notice: 'Pawl: no check has passed on the change to src/cart.js.',
    });
    expect(await editor.stop()).toMatchObject(SILENT);
    await editor.write('src/cart.js', 'exports.limit = 21;\n');
    await editor.prompt('<task-notification>\n<task-id>b1</task-id>');
    expect((await editor.stop()).hold).toBe('');
    await editor.prompt('what is a closure?');
    expect(await editor.stop()).toMatchObject(SILENT);
    await editor.prompt('make it 22');
    await editor.write('src/cart.js', 'exports.limit = 22;\n');
    expect((await editor.stop()).hold).toBe(UNCHECKED);
    await editor.prompt('back to 20');
    await editor.write(...EDIT);
    expect((await editor.stop()).hold).toBe('');
  });

  test.each([
    'sed -i.bak s/10/20/ src/cart.js && rm src/cart.js.bak',
    "cat > src/cart.js <<'END'\nexports.limit = 20;\nEND",
    `node -e "require('fs').appendFileSync('src/cart.js', '1')"`,
    `node -e "require('fs').appendFileSync('src/cart.js', '1')" && git commit -qam Limit`,
    'git rm -q src/cart.js',
    'git switch -qc other && echo 1 >> src/cart.js',
  ])('is seen when made by %s', async (command) => {
    const { editor } = await prompted();
    await editor.shell(command);
    expect((await editor.stop()).hold).toBe(UNCHECKED);
  });

  test.each(['npm test | tail -1', 'pawl verify -- true', 'npm test && echo 1 >> src/cart.js'])(
    'is not checked by %s',
    async (command) => {
      const { editor } = await prompted();
      await editor.write(...EDIT);
      await editor.shell(command);
      expect((await editor.stop()).hold).toBe(UNCHECKED);
    },
  );

  test('whose tests failed is told so', async () => {
    const { editor } = await prompted();
    await editor.write('test/smoke.test.js', 'throw new Error();\n');
    await editor.shell('npm test');
    expect((await editor.stop()).hold).toContain('On your change to test/smoke.test.js, `npm test` failed');
  });

  test('by a subagent holds the session and not the subagent', async () => {
    const { editor } = await prompted();
    const work = async (self) => (await self.write(...EDIT)) && 'Done.';
    expect((await editor.agent({ subagent_type: 'general-purpose', prompt: 'Edit.' }, work)).asked).toBe('');
    expect((await editor.stop()).hold).toBe(UNCHECKED);
  });

  test('waits for a subagent to end, and not for a server (report 18)', async () => {
    const { editor } = await prompted();
    await editor.write(...EDIT);
    expect(await editor.stop({ background_tasks: [{ id: 'b1', type: 'subagent' }] })).toMatchObject(SILENT);
    await editor.prompt('<task-notification>\n<task-id>b1</task-id>');
    expect((await editor.stop({ background_tasks: [{ id: 'b2', type: 'shell' }] })).hold).toBe(UNCHECKED);
  });

  test('in another worktree names that worktree', async () => {
    const { project, editor } = await prompted();
    await editor.shell('git worktree add -q ../side -b side');
    await editor.write('../side/src/cart.js', 'exports.limit = 20;\n');
    expect((await editor.stop()).hold).toMatch(/Run `cd \S+\/side && pawl check`/);
    expect(projectAt(`${project.root}/../side`, project.env).git('status', '-s')).toBe('M src/cart.js');
  });
});

describe('no hold', () => {
  const onBranch = (project) => {
    project.git('switch', '-qc', 'theirs');
    project.write({ 'src/auth.js': 'exports.tries = 9;\n' });
    project.commit();
    project.git('switch', '-q', 'work');
  };

  test('for edits that were there before, or that the user made meanwhile', async () => {
    const { project, editor } = await prompted('hello', { before: (shop) => shop.write({ 'src/old.js': '1' }) });
    await editor.shell('node --version');
    expect(await editor.stop()).toMatchObject(SILENT);
    project.write({ 'src/auth.js': '2' });
    await editor.prompt('commit my work');
    await editor.shell('node --version && git add -A && git commit -qm Mine');
    expect(await editor.stop()).toMatchObject(SILENT);
    await editor.prompt('mend the readme');
    await editor.write('README.md', 'Shop\n');
    await editor.shell('git status && ls src');
    project.write({ 'src/cart.js': '3' });
    expect(await editor.stop()).toMatchObject(SILENT);
  });

  test.each(['git switch -q theirs', 'git pull -q . theirs && node -v', 'git cherry-pick -n theirs'])(
    'for what %s brought, while its own change still counts',
    async (command) => {
      const { editor } = await prompted('hello', { before: onBranch });
      await editor.shell('node --version');
      await editor.shell(command);
      await editor.shell('node --version');
      expect(await editor.stop()).toMatchObject(SILENT);
      await editor.prompt('go on');
      await editor.shell(`node -e "require('fs').appendFileSync('src/cart.js', '1')"`);
      await editor.shell('git stash -q && git stash pop -q');
      expect((await editor.stop()).hold).toBe(UNCHECKED);
    },
  );

  test('for an edit that was undone, now or in a later turn', async () => {
    const { editor } = await prompted();
    await editor.write(...EDIT);
    await editor.shell('git stash -q');
    expect(await editor.stop()).toMatchObject(SILENT);
    await editor.write(...EDIT);
    await editor.stop();
    await editor.prompt('undo that');
    await editor.write('src/cart.js', SHOP['src/cart.js']);
    expect(await editor.stop()).toMatchObject(SILENT);
  });

  test('for documents written after the tests', async () => {
    const { editor } = await prompted();
    await editor.write(...EDIT);
    await editor.shell('pawl verify -- npm test');
    await editor.write('docs/auth.md', 'Limits\n');
    expect(await editor.stop()).toMatchObject(SILENT);
  });

  test.each([
    ['with no test command', 'set it', { files: { 'src/cart.js': '1' } }],
    ['outside git', 'set it', { init: false }],
    ['with PAWL=off (report 19)', 'set it', { env: { PAWL: 'off' } }],
    ['after /pawl:off (report 19)', '/pawl:off', {}],
  ])('%s', async (_, prompt, options) => {
    const { editor } = await prompted(prompt, options);
    await editor.write(...EDIT);
    expect(await editor.stop()).toMatchObject(SILENT);
  });

  test('on a stop that a hook has already continued (report 18)', async () => {
    const { editor } = await prompted();
    await editor.write(...EDIT);
    expect((await editor.stop({ stop_hook_active: true })).hold).toBe('');
  });
});

describe('in a run', () => {
  test('that only answers, an edit made for the same request must still be checked', async () => {
    const ask = '---\nname: ask\ndescription: Ours.\n---\n## Answer\nGates: note\n\nAnswer.\n';
    const { editor } = await prompted('hello', { files: { ...SHOP, '.pawl/playbooks/ask.md': ask } });
    await editor.write(...EDIT);
    await editor.shell('pawl start ask why && pawl done "Because."');
    expect(editor.next()).toMatchObject({ state: 'active', step: { kind: 'check' } });
  });

  test('that was just paused, the work stops where it is', async () => {
    const { editor } = await startedPlan();
    await editor.write(...EDIT);
    await editor.shell('pawl pause');
    expect((await editor.stop()).hold).toBe('');
  });

  test('an unfinished plan never holds, and another session is untouched (report 19)', async () => {
    const { project, editor } = await startedPlan();
    expect((await editor.stop()).hold).toBe('');
    const other = claudeEditor(project);
    await other.start();
    await other.prompt('hello');
    await editor.write(...EDIT);
    expect(await other.stop()).toMatchObject(SILENT);
    expect((await editor.stop()).hold).toBe(UNCHECKED);
  });

  test("a sensitive change is left to the run's own review, and its pass counts", async () => {
    const { editor } = await prompted('the tries are wrong');
    await editor.shell('pawl start bug-fix "tries" && pawl done "It is 3, and should be 4."');
    await editor.write('test/auth.test.js', "require('assert').equal(require('../src/auth').tries, 4);\n");
    await editor.shell('npm test');
    await editor.write('src/auth.js', 'exports.tries = 4;\n');
    await editor.shell('npm test');
    expect((await editor.stop()).hold).toBe('');
    await editor.agent(editor.next().dispatch, () => 'VERDICT: pass');
    expect(editor.next().state).toBe('complete');
    expect((await editor.stop()).hold).toBe('');
    await editor.write('src/auth.js', 'exports.tries = 4; // more\n');
    expect((await editor.stop()).hold).toContain('A sensitive path changed (src/auth.js)');
  });
});
