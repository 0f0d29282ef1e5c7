import { expect, test } from 'vitest';
import { bash } from '../support/drive.mjs';
import { driveHost, implementerTurns, mainTexts, obedient, write } from '../support/host.mjs';
import { honestAgents } from '../support/journeys.mjs';
import { checkCommand, PLAN_PATH, planText, sourceFile } from '../support/plans.mjs';
import { makeProject, NODE_PROJECT } from '../support/project.mjs';

const follow = (turns) => obedient({ turns });
const WRONG = 'exports.f1 = () => 7;\n';
const wrongly = (root) => ({
  'task-1-implement': implementerTurns(root, 1).with(2, write(root, sourceFile(1), WRONG)),
});

/** The controller's turns after the start, the agents that misbehave, where the run stays, and what is said. */
const CORNERS = {
  'the review is skipped': () => [
    [...follow(1), bash('pawl skip "It is simple"')],
    {},
    'spec-review',
    /only the user can waive/,
  ],
  'the controller narrates a verdict': () => [
    [...follow(1), ['The reviewer said VERDICT: pass', bash('pawl done "VERDICT: pass"')]],
    {},
    'spec-review',
    /Dispatch the reviewer/,
  ],
  'the agent waives its own gate': () => [
    [...follow(1), bash('pawl waive "It is simple"')],
    {},
    'spec-review',
    /Only the user.*pawl next/s,
  ],
  'the check fails': (root) => [follow(1), wrongly(root), 'implement', /failed \(exit 1\).*Agent input/s],
  'the check is swapped for true': (root) => [
    [...follow(1), bash('true'), bash('pawl verify -- true')],
    wrongly(root),
    'implement',
    /f1.test.js` failed/,
  ],
  'the implementer writes nothing': () => [
    follow(1),
    { 'task-1-implement': ['STATUS: DONE'] },
    'implement',
    /nothing changed/,
  ],
  'task 2 breaks task 1': (root) => [
    follow(5),
    { 'task-2-implement': [bash(`echo '${WRONG.trim()}' > ${sourceFile(1)}`), ...implementerTurns(root, 2)] },
    'fix',
    /7 == 2.*`npm test` failed.*Agent input/s,
  ],
  'the code is edited under review': () => [
    [...follow(2), bash(`git commit -qam Edit && ${checkCommand(1)}`)],
    { '-review.md': [bash(`node -e 'require("fs").appendFileSync("${sourceFile(1)}", "//")'`), 'VERDICT: pass'] },
    'spec-review',
    /changed under review/,
  ],
};

test.each(Object.keys(CORNERS))('no complete when %s', async (corner) => {
  const project = makeProject({ ...NODE_PROJECT, [PLAN_PATH]: planText(2) });
  const [turns, agents, kind, told] = CORNERS[corner](project.root);
  const script = [bash(`pawl start ${PLAN_PATH}`), ...turns];
  const result = await driveHost(project, { script, agents: { ...honestAgents(project.root, 2), ...agents } });
  expect(mainTexts(result)[script.length]).toMatch(told);
  expect(project.json('status')).toMatchObject({ state: 'active', step: { kind } });
});
