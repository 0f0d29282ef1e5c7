import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import { PLAN_PATH, planText } from '../tests/support/plans.mjs';
import { makeProject, NODE_PROJECT, PAWL } from '../tests/support/project.mjs';
import { nodeStarts } from './timing.mjs';

const RECORDS = 100_000;

/** Equal parts of checks with their output, notes, rulings and rounds. */
function record(n, step) {
  const tree = n.toString(16).padStart(40, 'a');
  const words = `Tried the cache at depth ${n}, because the profile points at the price lookup`;
  return [
    { type: 'check', step, keys: ['npm test'], exit: n % 3, tail: `ok ${n} - adds the tax\n`.repeat(8), tree },
    { type: 'noted', step, text: words },
    { type: 'ruling', step, decision: words, why: 'It is the smaller change', cost: 'A day', evidence: 'src/a.js:3' },
    {
      type: 'round',
      step,
      change: words,
      outcome: 'undone',
      evidence: 'exit 1',
      mark: { head: tree, tree, dirty: {} },
    },
  ][n % 4];
}

export async function measure() {
  const project = makeProject({ ...NODE_PROJECT, [PLAN_PATH]: planText(10) });
  const ledger = join(project.root, '.pawl/runs', project.json(`start ${PLAN_PATH}`).run, 'ledger.jsonl');
  const { steps, at } = JSON.parse(project.read(ledger).split('\n')[1]);
  const { key } = steps.find(({ tasks }) => tasks);
  appendFileSync(
    ledger,
    Array.from({ length: RECORDS }, (_, n) => `\n${JSON.stringify({ v: 1, at, ...record(n, key) })}`).join(''),
  );
  if (project.pawl('report --format tsv').out.split('\n').length < RECORDS) throw new Error('Records were not read.');
  return ['status', 'report', 'report --format markdown', 'report --format tsv'].flatMap((command) => {
    const { ms, megabytes } = nodeStarts([PAWL, ...command.split(' ')], {
      cwd: project.root,
      env: project.env,
      rounds: 5,
    });
    const measure = `\`pawl ${command}\` on 100,000 records`;
    return [
      { measure: `${measure}: time`, value: ms, unit: 'ms', limit: 1000 },
      { measure: `${measure}: memory`, value: megabytes, unit: 'MB', limit: 200 },
    ];
  });
}
