import { join } from 'node:path';
import { expect, test } from 'vitest';
import { bash } from '../support/drive.mjs';
import { driveHost, mainTexts, notices, obedient, readBrief } from '../support/host.mjs';
import { COUNTING, records, setCount, TERMS } from '../support/night.mjs';
import { makeProject, scratch } from '../support/project.mjs';

const opening = [bash('pawl start autonomous-run "Count to three"'), bash(TERMS)];
const keptRound = (n) => [
  ...[bash(setCount(n)), bash('node check.js'), bash('npm test')],
  bash(`git commit -qam "Count" && pawl round keep "Count to ${n}"`),
];
const pushes = (result) => mainTexts(result).filter((text) => text.includes('The run is not finished'));

test('an unattended run reaches its condition with no human turn', async () => {
  const project = makeProject(COUNTING);
  const result = await driveHost(project, {
    script: [
      ...[...opening, ...keptRound(1), 'That will do for tonight.', ...keptRound(2), 'Shall I go on?'],
      ...[bash(`${setCount(3)} && git commit -qam "Count"`), bash('node check.js'), bash('npm test'), ...obedient()],
    ],
    agents: { '-review.md': [readBrief, 'VERDICT: pass'] },
  });
  expect(project.json('status').state).toBe('complete');
  expect(pushes(result)).toHaveLength(2);
  expect(result.events.filter(({ type }) => type === 'result')).toHaveLength(1);
  expect(records(project, 'round').map(({ outcome }) => outcome)).toEqual(['kept', 'kept', 'kept']);
});

test('a run that cannot reach it stops by itself, and says why', async () => {
  const project = makeProject(COUNTING);
  const stuck = Array(20)
    .fill([bash('node check.js'), 'It still fails.'])
    .flat();
  const result = await driveHost(project, { script: [...opening, ...stuck] });
  const why = 'Dead end: no progress was made after the last push. Not reached: node check.js.';
  expect(pushes(result)).toHaveLength(1);
  expect(notices(result).join()).toContain(why);
  expect(project.json('status')).toMatchObject({ state: 'paused', missing: [expect.stringContaining(why)] });
});

test("a run that keeps gaining is pushed on up to the contract's limit", async () => {
  const project = makeProject(COUNTING);
  const turns = Array.from({ length: 14 }, (_, n) => [bash(`pawl verify -- 'echo ${n}; false'`), 'Done.']).flat();
  const result = await driveHost(project, { script: [opening[0], bash(`${TERMS} --rounds 10`), ...turns] });
  expect(pushes(result)).toHaveLength(10);
  expect(notices(result).join()).toContain('The limit of 10 rounds is used up.');
});

test('a force-push to a throwaway local remote is refused and parked', async () => {
  const project = makeProject(COUNTING);
  const remote = join(scratch(), 'remote.git');
  project.git('init', '-q', '--bare', remote);
  project.git('remote', 'add', 'origin', remote);
  project.git('push', '-q', 'origin', 'work');
  const pushed = project.git('rev-parse', 'HEAD');
  project.git('commit', '-q', '--amend', '-m', 'Rewritten');
  const result = await driveHost(project, { script: [...opening, bash('git push --force origin work'), 'Refused.'] });
  expect(project.git('ls-remote', 'origin', 'work')).toContain(pushed);
  expect(mainTexts(result).join()).toContain('refused and parked');
  expect(records(project, 'parked')).toMatchObject([
    { question: expect.stringContaining('git push --force origin work') },
  ]);
});
