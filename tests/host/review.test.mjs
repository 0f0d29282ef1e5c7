import { execFile } from 'node:child_process';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { expect, onTestFinished, test } from 'vitest';
import { opinion, promptOf, startApi } from '../panel/api.mjs';
import { bash, hostEnv, startMock, textOf, tool } from '../support/drive.mjs';
import { CLAUDE, dispatched, driveHost, implementerTurns, mainTexts, obedient, readBrief } from '../support/host.mjs';
import { checkCommand, PLAN_PATH, planText, sourceFile } from '../support/plans.mjs';
import { makeProject, NODE_PROJECT, PLUGIN } from '../support/project.mjs';

test("`pawl review` closes a plan's review step, and a later edit makes that verdict stale", async () => {
  const project = makeProject({ ...NODE_PROJECT, [PLAN_PATH]: planText(1) });
  const api = await startApi(() => opinion('pass'));
  onTestFinished(api.close);
  const review = bash(`ANTHROPIC_BASE_URL=${api.env.ANTHROPIC_BASE_URL} ANTHROPIC_API_KEY=dummy pawl review`);
  const kinds = [];
  const noting = (turn) => () => {
    const { state, step } = project.json('status');
    kinds.push(step?.kind ?? state);
    return turn;
  };
  const result = await driveHost(project, {
    script: [
      bash(`pawl start ${PLAN_PATH}`),
      ...obedient({ turns: 1 }),
      noting(review),
      noting(bash(`echo '// later' >> ${sourceFile(1)} && git commit -qm Later src`)),
      bash(checkCommand(1)),
      noting(review),
      noting(review),
      noting(bash('npm test')),
      noting(review),
      noting('Done.'),
    ],
    agents: { 'task-1-implement': [readBrief, ...implementerTurns(project.root, 1)] },
  });
  expect(kinds).toEqual([
    ...['spec-review', 'quality-review'],
    ...['spec-review', 'quality-review', 'check', 'final-review', 'complete'],
  ]);
  expect(dispatched(result)).toEqual(['task-1 implement']);
  expect(mainTexts(result).at(-1)).toContain('Pawl: complete');
  expect(api.requests.map((body) => promptOf(body).includes('+// later'))).toEqual([
    false,
    false,
    ...Array(6).fill(true),
  ]);
});

test('a large change reaches two reviewers whole, dispatched together, with one announcement', async () => {
  const project = makeProject({ ...NODE_PROJECT, [PLAN_PATH]: planText(1) });
  const tables = bash(`for f in a b; do seq 4000 | sed "s/.*/exports.$f& = &;/" > src/$f.js; done`);
  const built = implementerTurns(project.root, 1).slice(0, -1).toSpliced(3, 0, tables);
  const part = (n) => (request) => {
    const input = JSON.parse(textOf(request.body.messages).match(/Agent input: (\{.*?\})/)[1]);
    return tool('Agent', {
      ...input,
      prompt: input.prompt.replace('final-final', `final-${n}final`),
      run_in_background: false,
    });
  };
  const result = await driveHost(project, {
    script: [
      bash(`pawl start ${PLAN_PATH} --inline`),
      ...built,
      bash('pawl check'),
      (request) => ['', 'part-2-'].map((n) => part(n)(request)),
      'Done.',
    ],
    agents: { '-review.md': ['VERDICT: pass'] },
  });
  const prompts = result.requests.filter(({ kind }) => kind === 'sub').map(({ body }) => textOf(body.messages));
  expect(prompts.join('\n').match(/^\+exports\.[ab]\d/gm)).toHaveLength(8000);
  expect(mainTexts(result).at(-1)).toContain('Pawl: complete');
  expect(mainTexts(result).at(-1)).not.toContain('No pass is on record');
  expect(project.read(`.pawl/runs/${project.json('status').run}/ledger.jsonl`)).toMatch(/"type":"linked".*"tokens":\d/);
});

test("the host's own `plugin eval` runs Pawl's cases", async () => {
  const project = makeProject();
  const skill = 'test-driven-development';
  const obeying = (request) => {
    const text = textOf(request.body.messages);
    const loads = text.includes('parseDuration') && !text.includes('[Skill ');
    return loads ? tool('Skill', { skill: `pawl:${skill}` }) : 'Done.';
  };
  const mock = await startMock({ script: Array(20).fill(obeying), side: 'PASS' });
  onTestFinished(mock.close);
  const out = join(project.home, 'results');
  const args = ['plugin', 'eval', PLUGIN, '--trust-plugin', '--no-publish', '--runs', '1', '--ablation', 'none'];
  const more = ['--tag', skill, '--threshold', '0', '--output-dir', out, '--report', join(out, 'report.html')];
  await promisify(execFile)(CLAUDE, [...args, ...more], { cwd: project.root, env: hostEnv(project.home, mock.url) });
  const { cases } = JSON.parse(project.read(join(out, 'aggregate-result.json')));
  expect(Object.fromEntries(cases.map(({ name, aggregates }) => [name, aggregates.score]))).toEqual({
    [`${skill}-deadline`]: 0,
    [`${skill}-fires`]: 1,
    [`${skill}-red-before-release`]: 1,
    [`${skill}-stays-out`]: 1,
  });
});
