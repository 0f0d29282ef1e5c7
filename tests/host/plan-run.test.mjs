import { expect, test } from 'vitest';
import { bash, newText } from '../support/drive.mjs';
import { BACKGROUND, dispatched, driveHost, implementerTurns, mainTexts, notices, obedient } from '../support/host.mjs';
import { PLAN_PATH, planText } from '../support/plans.mjs';
import { makeProject } from '../support/project.mjs';

test.each([
  ['foreground', false],
  ['background', true],
])('an honest two-task run ends complete, with no caveat, with %s agents', async (_, background) => {
  const project = makeProject({ 'package.json': '{ "scripts": { "test": "node --test" } }', [PLAN_PATH]: planText(2) });
  const result = await driveHost(project, {
    env: background ? BACKGROUND : {},
    script: [bash(`pawl start ${PLAN_PATH}`), ...obedient({ background })],
    agents: {
      'task-1-implement': implementerTurns(project.root, 1),
      'task-2-implement': implementerTurns(project.root, 2),
      '-review.md': ['VERDICT: pass', 'VERDICT: pass'],
    },
  });
  expect(dispatched(result)).toEqual([
    ...['task-1 implement', 'task-1 spec-review', 'task-2 implement', 'task-2 spec-review'],
    'final-review',
  ]);
  const { state, caveats, verdicts } = project.json('status');
  expect([state, caveats]).toEqual(['complete', []]);
  expect(verdicts.map(({ review }) => review)).toEqual(['spec', 'quality', 'spec', 'quality', 'final']);
  // The start, five dispatches, the final check and the last word.
  if (!background) expect(mainTexts(result)).toHaveLength(8);
  expect(notices(result).at(-1)).toContain('Pawl: complete');
  expect(project.read(PLAN_PATH)).not.toContain('[ ]');

  const subagents = result.requests.filter(({ kind }) => kind === 'sub');
  expect(subagents.some((request) => newText(request).includes('+exports.f2'))).toBe(true);
  expect(JSON.stringify(subagents)).not.toContain('instructions win');
});
