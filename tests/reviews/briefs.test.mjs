import { expect, test } from 'vitest';
import { claudeEditor } from '../support/claude-editor.mjs';
import { BUILDS, cursorEditor } from '../support/cursor-editor.mjs';
import {
  briefOf,
  buildTask,
  dispatch,
  fail,
  implement,
  PLAN_PATH,
  pass,
  planText,
  sourceCode,
  sourceFile,
  testCode,
  testFile,
} from '../support/plans.mjs';
import { makeProject, NODE_PROJECT } from '../support/project.mjs';
import { startedPlan } from '../support/started.mjs';

const check = (editor) => editor.shell('pawl check');
const codes = (editor) => editor.next().caveats.map(({ code }) => code);

/** A bug fix whose review is due. */
async function atReview(files = {}, editor = claudeEditor(makeProject(NODE_PROJECT))) {
  await editor.start();
  await editor.prompt('f1 is missing.');
  await editor.shell('pawl start bug-fix "f1 is missing"');
  await editor.shell('pawl done "It was never written."');
  await editor.write(testFile(1), testCode(1));
  await check(editor);
  for (const [path, text] of Object.entries({ [sourceFile(1)]: sourceCode(1), ...files }))
    await editor.write(path, text);
  await check(editor);
  return editor;
}

test('one reviewer gives both verdicts, in order, and a sensitive path gets two reviewers', async () => {
  const { editor } = await startedPlan({ files: { '.pawl/config.yaml': 'sensitivePaths: [src/f2.js]\n' } });
  await dispatch(editor, implement(1));
  expect((await dispatch(editor, pass)).asked).toContain('safe to build on');
  expect(editor.json('status').verdicts.map(({ review }) => review)).toEqual(['spec', 'quality']);
  await dispatch(editor, implement(2));
  expect((await dispatch(editor, pass)).asked).toBe('');
  expect(editor.next().step).toMatchObject({ id: 'task-2', kind: 'quality-review' });
});

/** Stops, is sent back, does `more`, and stops again with `last`. */
const sentBack = (first, more, last) => async (agent) => {
  const stop = (last_assistant_message, stop_hook_active) =>
    agent.hook('SubagentStop', { last_assistant_message, stop_hook_active });
  expect((await stop(await first(agent), false)).hold).toBeTruthy();
  await more(agent);
  if (last) await stop(last, true);
};

test.each(['STATUS: DONE', undefined])('an implementer that was sent back is shown no reviewer (%s)', async (last) => {
  const { editor, project } = await startedPlan();
  const unchecked = async ({ write }) => {
    await write(testFile(1), testCode(1));
    await write(sourceFile(1), sourceCode(1));
    return 'DISCOVERY: The tests have no runner.\nSTATUS: DONE';
  };
  const finish = async ({ shell }) => {
    for (const command of ['git add -A && git commit -qm Task && pawl check', 'pawl next'])
      expect((await shell(command)).output).not.toContain('pawl:reviewer');
  };
  const { context } = await dispatch(editor, sentBack(unchecked, finish, last), { background: true });
  expect(context).toContain('spec-review');
  expect(briefOf(project, editor.next().dispatch)).toContain('Discovery: The tests have no runner.');
});

test('a reviewer who is asked for its verdict keeps its findings', async () => {
  const editor = await atReview();
  const findings = () => '- [critical] src/f1.js:1 The total is lost.';
  await dispatch(
    editor,
    sentBack(findings, () => {}, 'VERDICT: pass'),
  );
  expect(editor.json('status').verdicts).toMatchObject([{ pass: false }]);
});

test.each([
  ['Je n’ai pas pu lire le diff.\nVERDICT: none', false],
  ['No findings, as I could not read the diff.\nVERDICT: pass', true],
])('a reviewer who could not review gives no pass: %j', async (report, isAsked) => {
  const editor = await atReview();
  expect((await dispatch(editor, () => report)).asked.includes('VERDICT: none')).toBe(isAsked);
  expect(editor.next()).toMatchObject({ state: 'active', missing: [expect.stringContaining('no verdict')] });
});

test('a task that is edited under its implementer waits for that agent, whose end brings the dispatch', async () => {
  const { editor, project } = await startedPlan();
  const editPlan = () => {
    project.write({ [PLAN_PATH]: planText().replace('Multiply by 1', 'Multiply by one') });
    expect(editor.next()).toMatchObject({ need: { move: 'wait' }, missing: [expect.stringContaining('edited under')] });
    return 'STATUS: NEEDS_CONTEXT';
  };
  expect((await dispatch(editor, editPlan, { background: true })).context).toContain('Dispatch the implementer');
});

test("a bare reply comes with its question, and the user's work in progress is named as such", async () => {
  const project = makeProject(NODE_PROJECT);
  project.write({ 'src/mine.js': 'exports.mine = 1;\n' });
  const editor = await atReview({}, claudeEditor(project));
  await editor.stop({ last_assistant_message: 'Should f1 (a) round, or (b) truncate?' });
  for (const reply of ['a', 'Thanks']) await editor.prompt(reply);
  project.write({ 'src/mine.js': 'exports.mine = 2;\n' });
  await check(editor);
  const { prompt } = (await dispatch(editor, pass)).given;
  expect(prompt).toContain('(b) truncate?", the user answered: a\n---\nThanks');
  expect(prompt).toMatch(/Perhaps the user's own edits.*\n\n- src\/mine.js\n\n/);
});

test('a spec pass that is sent twice is no quality pass', async () => {
  const { editor } = await startedPlan({ tasks: 1 });
  await dispatch(editor, implement(1));
  await dispatch(editor, async ({ hook }) => {
    for (const _ of [1, 2]) await hook('SubagentStop', { last_assistant_message: pass(), stop_hook_active: false });
  });
  expect(editor.next()).toMatchObject({
    step: { kind: 'quality-review' },
    missing: [expect.stringContaining('no verdict')],
  });
});

test('briefs carry requirements, what the user said, and the notes that touch their files', async () => {
  const spec = '# Spec\n\n- R1: One keeps a number as it is.\n- R2: Two doubles it.\n- R3: Zero is refused.\n';
  const plan = planText(3)
    .replace('\n\n## Global', '\n**Spec:** `docs/specs/f.md`$&')
    .replace(/### Task ([12]).*\n/g, '$&\nCovers R$1.\n');
  const { editor, project } = await startedPlan({ plan, files: { 'docs/specs/f.md': spec } });
  const brief = () => briefOf(project, editor.next().dispatch);
  expect(brief()).toContain('R1: One keeps a number as it is.');
  expect(brief()).not.toContain('Two doubles');
  await editor.shell('pawl decide "Names stay short" --why "The style" --cost "A rename"');
  await editor.prompt('I changed my mind: no rounding.');
  await dispatch(
    editor,
    async (self) => `DISCOVERY: src/f3.js is loaded twice\nDISCOVERY: src/f1.js is cached\n${await implement(1)(self)}`,
  );
  expect(brief()).toMatch(/no rounding.*One keeps.*Names stay short/s);
  await dispatch(editor, pass);
  expect(brief()).toContain('Names stay short');
  expect(brief()).not.toContain('loaded twice');
  await dispatch(editor, async (self) => {
    await self.write(sourceFile(1), `// Not cached.\n${sourceCode(1)}`);
    return implement(2)(self);
  });
  expect(brief()).toContain('is cached (may be stale: src/f1.js changed since)');
  await dispatch(editor, pass);
  expect(brief()).toContain('loaded twice');
  await buildTask(editor, 3);
  await check(editor);
  expect(brief()).toMatch(/Build the multipliers.*no rounding.*no task cites[^#]*R3: Zero is refused/s);
});

test('the request leaves out an earlier job', async () => {
  const editor = claudeEditor(makeProject(NODE_PROJECT));
  await editor.start();
  await editor.prompt('Mend the typo in the notes.');
  await editor.write('notes.md', 'Mended.\n');
  await editor.prompt('We may need multipliers of whole numbers.');
  await atReview({}, { ...editor, start() {} });
  const { given } = await dispatch(editor, pass);
  expect(given.prompt).toMatch(/whole numbers.*f1 is missing/s);
  expect(given.prompt).not.toContain('typo');
});

test('a task that another has built closes with a note, which the final reviewer gets', async () => {
  const { editor, project } = await startedPlan();
  await dispatch(editor, async (self) => (await implement(2)(self)) && implement(1)(self));
  await dispatch(editor, pass);
  expect(editor.next().missing[0]).toContain('If other work has built it already');
  await editor.shell('pawl done "Task 1 wrote src/f2.js too"');
  await editor.shell(`node ${testFile(2)}`);
  await check(editor);
  expect(briefOf(project, editor.next().dispatch)).toMatch(
    /task-2 closed with this note: Task 1 wrote.*Multiply by 2/s,
  );
  await dispatch(editor, pass);
  expect([editor.next().state, project.read(PLAN_PATH).includes('[ ]')]).toEqual(['complete', false]);
});

test('a large change needs a pass for each part, and a secret is named to the user', async () => {
  const table = (name) => Array.from({ length: 4000 }, (_, n) => `exports.${name}${n} = ${n};\n`).join('');
  const editor = await atReview({ 'src/a.js': table('a'), 'src/b.js': table('b'), '.env': 'KEY=hunter2\n' });
  const first = await dispatch(editor, pass);
  expect(first.context).toContain('part-2-review.md');
  expect(editor.next().missing[0]).toContain('No pass is on record for part 2');
  const prompts = first.given.prompt + (await dispatch(editor, pass)).given.prompt;
  expect(prompts.match(/^\+exports\.[ab]\d/gm)).toHaveLength(8000);
  expect(prompts).not.toContain('hunter2');
  expect(editor.next().state).toBe('complete');
  expect(editor.next().caveats).toContainEqual({ code: 'unreviewed-files', text: 'No reviewer was shown .env.' });
});

test('a note earns a second look, and a pass of the same code is a caveat', async () => {
  const editor = await atReview();
  await dispatch(editor, fail);
  await editor.shell('pawl done "ok"');
  expect((await dispatch(editor, pass)).given.prompt).toContain('The argument is not checked');
  expect([editor.next().state, codes(editor)]).toEqual(['complete', expect.arrayContaining(['review-overruled'])]);
});

test('an edit under review does not shed a failure', async () => {
  const editor = await atReview();
  await dispatch(editor, async () => (await editor.write(sourceFile(1), `${sourceCode(1)}\n`)) && fail());
  await editor.write(sourceFile(1), sourceCode(1));
  expect(editor.next().step.kind).toBe('fix');
});

test.each([
  ['as it was', '', true],
  ['mended', '// Checked.\n', false],
])('a failed review outlives its run: the code %s', async (_, mend, overruled) => {
  const editor = await atReview();
  await dispatch(editor, fail);
  await editor.shell('git add -A && git commit -qm Fix && pawl abandon "Starting clean"');
  await editor.prompt('Try again.');
  await editor.shell('pawl start bug-fix "f1 is missing" && pawl done "Seen" && pawl skip "Fixed already"');
  await editor.write(sourceFile(1), mend + sourceCode(1));
  await editor.write('src/other.js', '// Other.\n');
  await check(editor);
  expect((await dispatch(editor, pass)).given.prompt).toMatch(/The argument is not checked.*\+exports\.f1/s);
  expect([editor.next().state, codes(editor).includes('review-overruled')]).toEqual(['complete', overruled]);
});

test('where the prompt cannot be rewritten, a pass counts only if the brief was read', async () => {
  const { editor, project } = await startedPlan({
    tasks: 1,
    open: cursorEditor,
    sends: BUILDS['with a summary'],
    readsBrief: false,
  });
  await dispatch(editor, implement(1));
  expect(editor.next().step.kind).toBe('spec-review');
  // In this spelling the test editor's reviewer does not also run `pawl verdict`.
  const passed = 'Verdict: pass';
  await dispatch(editor, () => passed);
  expect(editor.next().missing[0]).toContain('no sign that it had read its brief');
  const receipt = briefOf(project, editor.next().dispatch).match(/BRIEF: \w+/)[0];
  await dispatch(editor, () => `${receipt}\n${passed}`);
  const { step, dispatch: input } = editor.next();
  expect(step.kind).toBe('quality-review');
  await editor.agent(input, async ({ shell }) => (await shell(`cat '${input.prompt.split('\n')[1]}'`)) && passed);
  expect(editor.json('status').verdicts).toMatchObject([{ source: 'observed' }, { source: 'observed' }]);
});
