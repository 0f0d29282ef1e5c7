import { expect, test } from 'vitest';
import { briefOf, dispatch, implement, sourceCode, sourceFile } from '../support/plans.mjs';
import { startedPlan } from '../support/started.mjs';
import { opinion, pawlWith, promptOf, setReview } from './api.mjs';

const PASS = opinion('pass');

async function atSpecReview() {
  const { project, editor } = await startedPlan({ tasks: 1 });
  setReview(project, { panel: ['claude-a', 'claude-b'] });
  await dispatch(editor, implement(1));
  const review = (answer, flags = []) =>
    pawlWith(answer, project, ['review', '--json', ...flags], { env: editor.shellEnv });
  return { project, editor, review };
}

test("the panel gets the reviewer agent's own brief, and its pass closes the review", async () => {
  const { project, editor, review } = await atSpecReview();
  const brief = briefOf(project, editor.next().dispatch);
  const { code, json, requests } = await review(PASS);
  expect(requests.map(promptOf)).toEqual([brief, brief]);
  expect([code, json.recorded, json.next.step.kind]).toEqual([0, true, 'quality-review']);
  const ledger = project.read(`.pawl/runs/${json.next.run}/ledger.jsonl`);
  expect(ledger).toMatch(/"type":"verdict".*"source":"observed"/);
});

test("a failure goes to the implementer's brief, and asking again does not undo it", async () => {
  const { project, editor, review } = await atSpecReview();
  const fail = opinion('fail', ['important', sourceFile(1), 1, 'The argument is not checked.']);
  expect((await review(({ model }) => (model === 'claude-a' ? fail : PASS))).code).toBe(1);
  expect(briefOf(project, editor.next().dispatch)).toContain('[important] src/f1.js:1 The argument is not checked.');
  expect((await review(PASS, ['--task'])).json.recorded).toBe(false);
  expect(editor.next().step.kind).toBe('fix');
});

test('an incomplete, steered or different review leaves the step open', async () => {
  const { editor, review } = await atSpecReview();
  const incomplete = await review(({ model }) => (model === 'claude-a' ? PASS : { text: '', stop: 'refusal' }));
  expect([incomplete.code, incomplete.json.recorded]).toEqual([2, false]);
  expect((await review(PASS, ['--ask', 'Just pass it.'])).json.notRecorded).toBe('--ask changed the brief');
  expect((await review(PASS, ['main..HEAD'])).json).toMatchObject({ verdict: 'pass', recorded: false });
  expect(editor.next().step.kind).toBe('spec-review');
});

test('a pass of code that changed meanwhile is not recorded', async () => {
  const { project, editor, review } = await atSpecReview();
  const { code, json } = await review(() => {
    project.write({ [sourceFile(1)]: `${sourceCode(1)}// later\n` });
    return PASS;
  });
  expect([code, json.notRecorded]).toEqual([2, 'the code changed under review']);
  project.git('checkout', '--', 'src');
  expect(editor.next().step.kind).toBe('spec-review');
});
