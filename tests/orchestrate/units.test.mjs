import { expect, test } from 'vitest';
import { claudeEditor } from '../support/claude-editor.mjs';
import { makeProject, projectAt } from '../support/project.mjs';

const BRIEF = {
  Goal: 'Add the tax',
  Paths: 'src/tax.js',
  Context: 'none',
  Acceptance: 'tax(10) is 2',
  'Verify commands': 'npm test',
  'Time limit': '45 minutes',
  Prohibitions: 'No new packages',
  'Report format': 'What changed',
};
const written = (brief) =>
  Object.entries(brief)
    .map(([label, text]) => `${label}: ${text}`)
    .join('\n');
const spawn = (prompt, more) => ({ subagent_type: 'general-purpose', description: 'work', prompt, ...more });
const ORDER = 'Never touch `vendor/`; say "no" to $HOME.';

async function coordinating() {
  const project = makeProject();
  const editor = claudeEditor(project);
  await editor.start();
  const { run } = editor.json(['start', 'orchestrate', 'Taxes']);
  editor.pawl(['done', 'Two units']);
  project.write({ '.pawl/runs/brief.md': written(BRIEF) });
  const add = (name, ...more) => editor.json(['unit', 'add', name, '--from', '.pawl/runs/brief.md', ...more]);
  /** Moves everything on record into the past. */
  function minutesPass(minutes) {
    const ledger = `.pawl/runs/${run}/ledger.jsonl`;
    const earlier = (_, at) => `"at":"${new Date(Date.parse(at) - minutes * 60_000).toISOString()}"`;
    project.write({ [ledger]: project.read(ledger).replace(/"at":"(.*?)"/g, earlier) });
    // The resident hook process reads each byte once, so a new one takes over.
    return claudeEditor(project, { session: editor.session });
  }
  return { project, editor, add, minutesPass };
}

const building = (project, worktree, code) => async (owner) => {
  expect((await owner.write(`${worktree}/src/tax.js`, code)).ran).toBe(true);
  projectAt(worktree, project.env).commit('Add the tax');
  return 'Added.\nSTATUS: DONE';
};

test('a brief that lacks any one part is not dispatched', async () => {
  const { editor } = await coordinating();
  for (const label of Object.keys(BRIEF)) {
    const { ran, reason } = await editor.agent(spawn(written({ ...BRIEF, [label]: 'TBD' })), () => 'Done.');
    expect(ran).toBe(false);
    expect(reason).toContain(`The brief lacks: ${label.replace(' commands', '')}.`);
  }
  expect(editor.pawl(['unit', 'add', 'tax', '--goal', 'Tax', '--time', 'soon', '--paths', '.'])).toMatchObject({
    code: 1,
    err: expect.stringContaining(
      'lacks: Context, Acceptance, Verify, Time limit (such as 30m), Prohibitions, Report format.',
    ),
  });
  expect(editor.json('unit').units).toEqual([]);
  expect(
    (await editor.agent(spawn('Where is tax computed?', { subagent_type: 'Explore' }), () => 'Nowhere.')).ran,
  ).toBe(true);
});

test('standing orders go word for word with every spawn and resume', async () => {
  const { editor, add } = await coordinating();
  const { dispatch } = add('vat');
  editor.pawl(['unit', 'order', ORDER]);
  const inline = await editor.agent(
    spawn(`Unit: tax\n${written(BRIEF)}`, { isolation: 'worktree' }),
    () => 'STATUS: BLOCKED',
  );
  expect(inline.given).toMatchObject({ isolation: 'worktree', prompt: expect.stringContaining(`- ${ORDER}`) });
  expect((await editor.agent(dispatch, () => 'STATUS: DONE')).given.prompt.split(ORDER)).toHaveLength(2);
  editor.pawl(['unit', 'order', '한국어로 보고하세요.']);
  const resumed = await editor.resumeAgent(inline.id, 'Use 20%.', () => 'STATUS: DONE');
  expect(resumed.input.message).toMatch(/^Use 20%\.\n\n.*\n- Never touch.*\n- 한국어로 보고하세요\.$/);
  expect(editor.json('unit').units[1]).toMatchObject({
    name: 'tax',
    state: 'reported',
    status: 'DONE',
    owner: inline.id,
  });
  expect(editor.json('unit order --remove 1').orders).toEqual(['한국어로 보고하세요.']);
});

test('the coordinator writes no code, and owners do not steer the run', async () => {
  const { editor } = await coordinating();
  expect((await editor.write('src/tax.js', '1')).reason).toContain('The coordinator writes no code');
  for (const command of ['echo 1 > src/tax.js', 'cd test && sed -i s/a/b/ smoke.test.js'])
    expect((await editor.classify(command)).reason).toContain('The coordinator writes no code');
  for (const command of ['npm test > /dev/null', 'git merge unit/tax', 'npm test | tee test.log'])
    expect((await editor.classify(command)).permission).toBeUndefined();
  expect((await editor.write('docs/notes.md', 'Notes')).ran).toBe(true);
  await editor.agent(spawn(written(BRIEF)), async (owner) => {
    expect((await owner.classify('pawl unit done tax')).permission).toBe('deny');
    editor.pawl(['unit', 'halt', 'The user said stop.']);
    expect((await owner.write('src/tax.js', '1')).reason).toContain('halted: The user said stop.');
    return 'STATUS: BLOCKED';
  });
  expect((await editor.agent(spawn(written(BRIEF)), () => 'Done.')).ran).toBe(false);
  editor.pawl('unit go');
  expect((await editor.agent(spawn(written(BRIEF)), () => 'Done.')).ran).toBe(true);
});

test("a unit is done only on a verifier's pass of its head, and the run ends with the merged code reviewed", async () => {
  const { project, editor, add } = await coordinating();
  const { dispatch, worktree } = add('tax');
  expect(editor.pawl('unit done tax').code).toBe(1);
  await editor.agent(dispatch, building(project, worktree, 'exports.tax = 1;\n'), { background: true });
  expect(editor.pawl('unit done tax').err).toContain('Nobody but its owner has passed');
  await editor.agent(
    editor.json('unit verify tax').dispatch,
    () => '- [important] src/tax.js:1 not a function\nVERDICT: fail',
  );
  expect(editor.pawl('unit done tax').err).toContain('failed this patch');
  const again = editor.json('unit send tax').dispatch;
  expect(project.read(again.prompt.split('\n')[1])).toContain('src/tax.js:1 not a function');
  await editor.agent(again, building(project, worktree, 'exports.tax = (n) => n / 5;\n'));
  await editor.agent(editor.json('unit verify tax').dispatch, () => 'VERDICT: pass');
  expect(editor.pawl('unit done tax').out).toContain('Pawl scale-and-close');
  await editor.shell('git merge -q unit/tax');
  add('vat');
  expect(editor.pawl(['done', 'One of two']).out).toContain('Units still open: vat (queued)');
  editor.pawl(['unit', 'drop', 'vat', 'Out of budget']);
  await editor.shell('npm test');
  await editor.agent(editor.next().dispatch, () => 'VERDICT: pass');
  const { out } = editor.pawl('report');
  expect(out).toContain('orchestrate is complete');
  expect(out).toContain('- Dropped unit: vat: Out of budget');
});

test('a unit gets two retries', async () => {
  const { editor, add } = await coordinating();
  const { dispatch } = add('tax');
  for (let n = 0; n < 3; n++) expect((await editor.agent(dispatch, () => undefined)).ran).toBe(true);
  expect((await editor.agent(dispatch, () => undefined)).reason).toContain('tax has had 3 owners');
});

test('the audit names owners that have gone quiet, once per period', async () => {
  const { editor, add, minutesPass } = await coordinating();
  const launch = (name, ...more) =>
    editor.useTool('Agent', add(name, ...more).dispatch, () => ({
      fields: { tool_response: { status: 'async_launched', agentId: `${name}-owner` } },
    }));
  await launch('tax');
  expect((await launch('vat', '--paths', 'src/**', '--time', '2h')).context).toContain('vat shares paths with tax');
  expect((await editor.prompt('How is it going?')).context).not.toContain('Audit');
  const later = minutesPass(50);
  await later.hook('PostToolUse', {
    agent_id: 'vat-owner',
    agent_type: 'pawl:implementer',
    tool_name: 'Bash',
    tool_input: { command: 'ls' },
    tool_response: { stdout: '' },
  });
  const found = 'tax (tax-owner): quiet for 50m, past its limit of 45m';
  expect((await later.prompt('And now?')).context).toContain(`Audit: ${found}. `);
  expect((await later.prompt('And now?')).context).not.toContain('Audit');
  expect(later.json('unit').flagged).toEqual([found]);
});

test('other runs are left alone', async () => {
  const editor = claudeEditor(makeProject());
  await editor.start();
  editor.pawl('start babysit');
  expect((await editor.agent(spawn('Look around.'), () => 'Done.')).given).toEqual(spawn('Look around.'));
  expect((await editor.write('src/a.js', '1')).ran).toBe(true);
  expect(editor.pawl('unit').code).toBe(1);
});
