import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import { PLAN_PATH, planText, sourceCode, sourceFile, testCode, testFile } from '../tests/support/plans.mjs';
import { makeProject, NODE_PROJECT, PAWL } from '../tests/support/project.mjs';
import { CHROMIUM, launchBrowser, serve } from '../tests/view/serve.mjs';
import { median, nodeStarts, round } from './timing.mjs';

const TASKS = 100;

/** A run whose every task is built, proven and reviewed twice. */
function builtRun() {
  const project = makeProject({ ...NODE_PROJECT, [PLAN_PATH]: planText(TASKS) });
  const ledger = join(project.root, '.pawl/runs', project.json(`start ${PLAN_PATH}`).run, 'ledger.jsonl');
  const { steps, base, at } = JSON.parse(project.read(ledger).split('\n')[1]);
  const { head, tree } = base;
  const records = steps.slice(0, TASKS).flatMap(({ key: step }, n) => {
    project.write({ [sourceFile(n)]: sourceCode(n), [testFile(n)]: testCode(n) });
    const verdict = {
      type: 'verdict',
      step,
      pass: true,
      findings: [],
      text: '',
      source: 'observed',
      by: 'a',
      head,
      tree,
    };
    return [
      {
        type: 'proof',
        step,
        base: tree,
        head,
        tree,
        outcome: 'proven',
        why: '',
        bent: [],
        guards: [{ test: testFile(n), output: '' }],
      },
      ...['spec', 'quality'].map((review) => ({ ...verdict, review })),
      { type: 'closed', step, how: 'held', mark: base },
    ];
  });
  appendFileSync(ledger, records.map((record) => `\n${JSON.stringify({ v: 2, at, ...record })}`).join(''));
  project.commit();
  return project;
}

async function pageMs(project) {
  const [{ address, stop }, browser] = await Promise.all([serve(project), launchBrowser()]);
  const times = [];
  for (let n = 0; n < 5; n++) {
    const page = await browser.newPage();
    const began = performance.now();
    await page.goto(address);
    times.push(performance.now() - began);
    if ((await page.locator('.file').count()) !== 2 * TASKS) throw new Error('The page lacks the diff.');
    await page.close();
  }
  await Promise.all([browser.close(), stop()]);
  return round(median(times), 0);
}

export async function measure() {
  const project = builtRun();
  const timed = (command) => nodeStarts([PAWL, ...command.split(' ')], { cwd: project.root, env: project.env });
  return [
    {
      measure: `\`report --format html\`, ${TASKS} tasks`,
      value: timed('report --format html').ms,
      unit: 'ms',
      limit: 1000,
    },
    ...(CHROMIUM
      ? [{ measure: 'The same page, live, loaded in Chromium', value: await pageMs(project), unit: 'ms', limit: 1000 }]
      : []),
    { measure: '`status --line` in that run', value: timed('status --line').starts, unit: 'Node starts', limit: 2 },
  ];
}
