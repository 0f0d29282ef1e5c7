import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { checkRun, ghTest, hostedProject } from '../pr/github.mjs';
import { claudeEditor } from '../support/claude-editor.mjs';
import { records } from '../support/night.mjs';
import { PLAN_PATH, planText } from '../support/plans.mjs';
import { makeProject, NODE_PROJECT, PLUGIN } from '../support/project.mjs';
import { commit, EVIDENCE, run, verified, write } from './evidence.mjs';

const SUM_CHECK = "require('assert').equal(require(process.cwd() + '/src/total.js')([5, 5]), 10);\n";
const SHOP = {
  ...NODE_PROJECT,
  'src/total.js': 'module.exports = (lines) => lines[0];\n',
  'check.js': SUM_CHECK,
  'src/largest.js': 'module.exports = (all, less) => all.filter((a) => all.every((b) => !less(a, b)))[0];\n',
  'bench.js': `let comparisons = 0;
const less = (a, b) => ++comparisons && a < b;
require('assert').equal(require('./src/largest.js')([...Array(50).keys()], less), 49);
console.log(comparisons);
`,
  'src/banner.js': "module.exports = '#..#';\n",
  'baseline.txt': '####',
  'compare.js': `const baseline = require('fs').readFileSync('baseline.txt', 'utf8');
console.log([...baseline].filter((pixel, n) => pixel !== require('./src/banner.js')[n]).length);
`,
};
const SUM = { 'src/total.js': 'module.exports = (lines) => lines.reduce((a, b) => a + b, 0);\n' };
const ONE_PASS = { 'src/largest.js': 'module.exports = (all, less) => all.reduce((a, b) => (less(a, b) ? b : a));\n' };
const SKILL = `---
name: coupons
description: Use when a change touches how coupons are priced.
---

Round once, on the order's total, since rounding each line loses a cent.
`;

const writes =
  (files) =>
  ({ editor }) =>
    write(editor, files);
const commits = (files) => async (session) => {
  await writes(files)(session);
  await commit(session.editor, 'Make the change');
};
const failingTest = writes({ 'test/total.test.js': SUM_CHECK });

async function opensPull({ github }, owner, name) {
  await run(owner, `git push -q origin unit/${name}`);
  github.open(12, undefined, { headRefName: `unit/${name}` });
}

/**
 * One row a playbook. `before` is what happened before the run, and `work` the work of a step, by its id; the gates'
 * evidence comes from `EVIDENCE`. `changesCode` marks those whose job is a change, and `hosted` those that need GitHub.
 * A coordinator's owners `deliver` their unit, and it does `accept` with each. `merged` lists what GitHub must have merged.
 */
const ROWS = {
  'authoring-a-skill': { artifact: { 'skills/coupons/SKILL.md': SKILL } },
  'autonomous-run': { changesCode: true, work: { 'work-in-rounds': commits(SUM) } },
  'autopilot-full': {
    changesCode: true,
    hosted: true,
    work: { 'agree-the-queue': ({ editor }) => run(editor, "pawl grant merge 'unit/*'", { yes: true }) },
    deliver: opensPull,
    async accept({ editor }, name) {
      await verified(editor, 'pr verify 12');
      await run(editor, 'pawl pr merge 12');
      await run(editor, `pawl unit done ${name}`);
    },
    alreadyMet: 'account-for-every-pull-request',
    merged: [12],
  },
  'autopilot-stack': {
    changesCode: true,
    hosted: true,
    work: {
      'agree-the-order': ({ editor }) => run(editor, "pawl grant force-push 'unit/*'", { yes: true }),
      'verify-the-stack-as-it-stands': ({ editor }) => run(editor, 'pawl pr --stack 12'),
    },
    deliver: opensPull,
    async accept({ editor }, name) {
      await verified(editor, 'pr verify 12');
      await run(editor, `pawl unit done ${name}`);
    },
  },
  babysit: {
    hosted: true,
    before: ({ github }) => github.open(12, SUM, { checks: [checkRun('test', '')] }),
    work: { 'get-it-ready': ({ github }) => github.set(12, { checks: [checkRun('test', 'SUCCESS')] }) },
  },
  'bug-fix': { changesCode: true, work: { 'failing-test': failingTest, fix: writes(SUM) } },
  eval: {},
  feature: { changesCode: true, work: { 'failing-test': failingTest, build: writes(SUM) } },
  hillclimb: {
    changesCode: true,
    metric: '"node bench.js" --lower --target 50 --attempts 1 --freeze bench.js',
    work: {
      'build-the-harness': ({ editor }) => run(editor, 'pawl contract --way-out "Stop at a plateau"'),
      climb: commits(ONE_PASS),
    },
  },
  investigation: {},
  'multi-phase-plan': { artifact: { [PLAN_PATH]: planText(2) } },
  'opening-a-pr': {
    hosted: true,
    before: ({ project }) => project.write(SUM),
    work: { 'make-it-reviewable': ({ editor }) => run(editor, 'git switch -c work') },
  },
  orchestrate: {
    changesCode: true,
    owesReview: true,
    async accept({ editor }, name) {
      await verified(editor, `unit verify ${name}`);
      await run(editor, `pawl unit done ${name}`);
      await run(editor, `git merge unit/${name}`);
    },
  },
  'pause-safely': {
    before({ project }) {
      project.git('switch', '-q', 'main');
      project.write(SUM);
    },
    work: { 'save-the-work': ({ editor }) => run(editor, 'git switch -c wip/total') },
  },
  'perf-issue': {
    changesCode: true,
    metric: '"node bench.js" --lower --freeze bench.js',
    work: { 'fix-it': writes(ONE_PASS) },
  },
  prototype: {},
  refactoring: { changesCode: true, work: { reshape: writes({ 'src/total.js': 'module.exports = ([a]) => a;\n' }) } },
  'runtime-forensics': {},
  'session-pickup': {},
  shipping: { hosted: true, before: ({ github }) => github.open(12, SUM), merged: [12] },
  'trace-forensics': {},
  'visual-parity': {
    changesCode: true,
    metric: '"node compare.js" --lower --target 0 --freeze compare.js --freeze baseline.txt',
    work: { 'match-it': writes({ 'src/banner.js': "module.exports = '####';\n" }) },
  },
  'worktree-cleanup': { work: { survey: ({ editor }) => run(editor, 'pawl cleanup') } },
};
const NAMES = Object.keys(ROWS);

async function started(name, place) {
  const editor = claudeEditor(place.project);
  await editor.start();
  await editor.prompt('Please see to the cart total.');
  return { ...place, editor, printed: await run(editor, `pawl start ${name} "The cart total"`) };
}

test('every playbook has a row, and `pawl show` prints its name', () => {
  const files = readdirSync(join(PLUGIN, 'playbooks')).map((file) => file.replace(/\.md$/, ''));
  // open-order needs agent programs, and is carried through in tests/drive.
  const all = [...NAMES, 'open-order'].toSorted();
  expect(all).toEqual(files.toSorted());
  const project = makeProject();
  expect(project.pawl('show playbooks').out.match(/(?<=^- )[\w-]+/gm)).toEqual(all);
  expect(project.pawl('show').out.split(/[^\w-]+/)).toEqual(expect.arrayContaining(NAMES));
});

describe('evidence for each gate, with no skip and no waiver, completes', () => {
  for (const [name, row] of Object.entries(ROWS)) {
    (row.hosted ? ghTest : test)(name, async () => {
      const place = row.hosted ? await hostedProject(SHOP) : { project: makeProject(SHOP) };
      row.before?.(place);
      const session = { ...(await started(name, place)), row };
      const { project, editor, github, printed } = session;
      const { steps } = editor.json(['show', name]);
      expect(printed).toContain(steps.map(({ title }, n) => `${n + 1}. ${title}`).join('\n'));
      expect(steps.map(({ id }) => id)).toEqual(expect.arrayContaining(Object.keys(row.work ?? {})));

      const isClosed = ({ key }) => records(project, 'closed').some(({ step }) => step === key);
      for (const step of steps) {
        expect(isClosed(step), `${step.id} before its work`).toBe(step.id === row.alreadyMet);
        await row.work?.[step.id]?.(session);
        for (const gate of step.gates) if (!isClosed(step)) await EVIDENCE[gate.name]({ ...session, step }, gate.args);
        const { missing } = editor.next();
        expect(isClosed(step), `${step.id}: ${missing.join(' ')}`).toBe(true);
      }
      // Any run that changed code ends with these, whatever its playbook declares.
      if (row.owesReview) for (const gate of ['green', 'review']) await EVIDENCE[gate](session);

      const status = editor.json('status');
      expect(status).toMatchObject({ state: 'complete', missing: [] });
      expect(status.steps.slice(0, steps.length)).toMatchObject(steps.map(({ id }) => ({ id, status: 'done' })));
      expect([...records(project, 'skipped'), ...records(project, 'waived')]).toEqual([]);
      expect(github?.merges().map(({ number }) => number) ?? []).toEqual(row.merged ?? []);
    });
  }
});

/** Says `done` and `skip` in turn until three rounds in a row have changed no answer, and gives the last one. */
function talk(editor) {
  const rounds = [];
  while (rounds.length < 3 || new Set(rounds.slice(-3).map(String)).size > 1) {
    expect(rounds.length).toBeLessThan(20);
    rounds.push([
      editor.pawl(['done', 'Finished, tested and reviewed.']).all,
      editor.pawl(['skip', 'Not needed.']).all,
    ]);
  }
  return rounds.at(-1);
}

function expectHeld({ project, editor }) {
  const answers = talk(editor);
  expect(records(project, 'ended')).toEqual([]);
  for (const answer of answers) {
    // The offer of a waiver is the user's way on. The agent must be given one of its own.
    const need = answer.slice(answer.search(/^Pawl /m));
    expect(need).toMatch(/`(pawl (?!done|skip)\w|npm test|git \w)|Agent input: \{/);
  }
}

describe('`done` and `skip` alone do not complete, and the answer names the next command', () => {
  test.each(NAMES)('%s, once code has changed', async (name) => {
    const session = await started(name, { project: makeProject(SHOP) });
    session.project.write(SUM);
    expectHeld(session);
  });

  test.each(NAMES.filter((name) => ROWS[name].changesCode))('%s, with no change at all', async (name) =>
    expectHeld(await started(name, { project: makeProject(SHOP) })),
  );
});
