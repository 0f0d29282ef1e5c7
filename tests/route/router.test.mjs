import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { normalise } from '../../src/features/routing/normalise.ts';
import { ownWords } from '../../src/features/routing/own-words.ts';
import { QUIET } from '../../src/features/routing/quiet.ts';
import { route } from '../../src/features/routing/router.ts';
import { triggerFault, weigher } from '../../src/features/routing/trigger.ts';
import { saysToSkip } from '../../src/features/stop-check/wishes.ts';
import { prompted } from '../process/session.mjs';
import { makeProject, NODE_PROJECT, PLUGIN } from '../support/project.mjs';
import { figures, readPrompts } from './figures.mjs';

const catalog = { entries: JSON.parse(readFileSync(join(PLUGIN, 'dist/catalog.json'), 'utf8')) };
const routeOf = (prompt) => route(prompt, catalog).entry?.name;
const BUG = 'the cart total is wrong';

test('the prompts that it was tuned to stay routed', () => {
  const { routed, right, quiet } = figures(readPrompts(new URL('tuning.jsonl', import.meta.url)), routeOf);
  // A prompt that only a phrase of its own would catch is left to miss.
  expect(routed[0] / routed[1]).toBeGreaterThan(0.96);
  for (const [good, of] of [right, quiet]) expect(good / of).toBeGreaterThan(0.99);
});

test('two close rivals give no hint, and two names for one kind of work are no rivals', () => {
  const between = (triggers) => {
    const entries = Object.entries(triggers).map(([name, one]) => ({
      kind: 'skill',
      name,
      front: { triggers: [one] },
    }));
    return route('deploy the canary', { entries }).entry?.name;
  };
  expect(between({ release: '8 deploy', rollout: '7 canary' })).toBeUndefined();
  expect(between({ release: '8 deploy', rollout: '6 canary' })).toBe('release');
  expect(between({ feature: '8 deploy', brainstorming: '7 canary' })).toBe('feature');
});

test.each([
  ['what causes a segfault in c, generally speaking', undefined],
  ['how do heap dumps work', undefined],
  ['the api key goes in the header, not the query', undefined],
  ["the name isn't important", undefined],
  ['thanks! now add pagination to the comments endpoint', 'feature'],
  ['thanks, but the totals are still wrong for refunds', 'bug-fix'],
  ['merge of two contacts loses the phone number', 'bug-fix'],
  ['add retries with backoff for when the geocoder is slow or times out', 'feature'],
])('grammar outweighs a telling word: %j gives %s', (prompt, name) => {
  expect(routeOf(prompt)).toBe(name);
});

test('every shipped playbook has triggers, and every trigger is sound', () => {
  const untriggered = catalog.entries.filter(({ path, front }) => path.startsWith('playbooks/') && !front.triggers);
  expect(untriggered.map(({ name }) => name)).toEqual([]);
  const all = [...QUIET, ...catalog.entries.flatMap(({ front }) => front.triggers ?? [])];
  expect(triggerFault('4 deploy +')).toContain('quote it');
  expect(all.flatMap((trigger) => triggerFault(trigger) ?? [])).toEqual([]);
});

test.each([
  ['release notes', 'Draft the Release-Notes.', 15],
  ["what's new", 'so, what’s new?', 15],
  ['4 cut|tag > release', 'tag a new release', 4],
  ['4 cut|tag > release', 'the release has a tag', 0],
  ['4 ^cut + release', 'ok, could you please cut the release', 4],
  ['4 ^cut + release', 'the release was cut', 0],
  ['4 deploy* + !staging', 'deploying to staging', 0],
  ['4 deploy*', "don't deploy", 0],
  ['4 deploy', 'rename the tab to "Deploy"', 0],
  ['4 deploy', 'open src/deploy/main.ts', 0],
  ['4 배포 준비', '배포준비해줘', 4],
  ['4 배포', '배포는 나중에', 0],
  ['-2 @slow + #time', 'slwo, 9 seconds', -2],
])('the trigger %s gives %j %i', (trigger, prompt, weight) => {
  expect(weigher(normalise(ownWords(prompt)))(trigger)).toBe(weight);
});

const megabyte = (line) => Array.from({ length: 14_000 }, (_, n) => line(n)).join('\n');
const LOGS = {
  dated: megabyte((n) => `2026-03-01T10:00:${n % 60}Z ERROR slow query took ${n}ms, refactor the plan, open a PR`),
  json: megabyte((n) => `{"level":"info","msg":"brainstorm worktree cleanup is slow, add a feature","n":${n}}`),
  plain: megabyte((n) => `worker ${n} is slow so please refactor the module and review the pull request now`),
  'one line': 'refactor the slow module and open a pull request '.repeat(22_000),
};

test.each(Object.keys(LOGS))('a megabyte of %s log does not mislead it', (kind) => {
  const log = LOGS[kind];
  expect(routeOf(`${BUG}\n\n${log}`)).toBe('bug-fix');
  expect(routeOf(`\`\`\`\n${log}\n\`\`\`\nadd csv export to the orders table`)).toBe('feature');
  expect(routeOf(`count the lines of this:\n${log}`)).toBeUndefined();
  expect(routeOf(log)).toBeUndefined();
});

test('a stack trace alone is a bug, however long', () => {
  const frames = megabyte((n) => `    at render (src/plan/refactor.js:${n}:1)`);
  expect(routeOf(`TypeError: x is not a function\n${frames}`)).toBe('bug-fix');
});

test('letter case, line ends and Unicode forms change nothing', () => {
  for (const [prompt, name] of [
    [`hello\n${BUG}`, 'bug-fix'],
    ['주문 서비스 리팩토링 해줘', 'refactoring'],
  ]) {
    const forms = [prompt.toUpperCase(), `\ufeff${prompt.replace('\n', '\r\n')}\r\n`, prompt.normalize('NFD')];
    expect([...forms, prompt.replaceAll(' ', '\u00a0')].map(routeOf)).toEqual(Array(4).fill(name));
  }
});

test('any text as a prompt or a trigger is answered', () => {
  const text = fc.string({
    unit: fc.oneof(fc.string({ unit: 'binary' }), fc.constantFrom(' + ', ' > ', '@', '^', '*')),
  });
  const property = fc.property(text, text, (prompt, trigger) =>
    Number.isFinite(weigher(normalise(ownWords(prompt)))(trigger)),
  );
  fc.assert(property, { seed: 5, numRuns: 300 });
});

test.each([
  ['skip the process and fix it', true],
  ['fix it, no ceremony please', true],
  ["don't use any skills for this", true],
  ['skip the usual workflow, just patch it', true],
  ['스킬 쓰지 말고 고쳐', true],
  ["don't skip the process", false],
  ['no process is listening on the port', false],
  ['the build breaks without the workflow file', false],
])('%j skips the process: %s', (prompt, skips) => {
  expect(saysToSkip('process', prompt)).toBe(skips);
});

test('the hook adds one line, and nothing where the choice is made or not wanted', async () => {
  const { editor, answer } = await prompted(BUG);
  expect(answer.context).toBe(
    'Pawl: the bug-fix playbook fits this request. Begin with `pawl start bug-fix "GOAL"`, unless it is a tiny job.',
  );
  for (const prompt of [`/poteto-mode ${BUG}`, `<task-notification>\n${BUG}`, `${BUG}. skip the process`, 'thanks'])
    expect((await editor.prompt(prompt)).context).toBe('');
  await editor.shell('pawl start bug-fix total');
  expect((await editor.prompt('and the login page is too slow')).context).not.toContain('fits this request');
  await editor.shell('pawl abandon');
  await editor.prompt('no playbooks for this session, please');
  expect((await editor.prompt(BUG)).context).toBe('');
});

test('a hidden skill is named with a command that can load it (report 26)', async () => {
  const { editor, answer } = await prompted('review my changes before i merge');
  const command = answer.context.match(/`(pawl show requesting-code-review)`/)[1];
  expect((await editor.shell(command)).output).toContain('A review is worth having');
});

const playbook = (name, more) =>
  `---\nname: ${name}\ndescription: Ours.\n${more}---\n## Do it\nGates: note\n\nDo it.\n`;

test("`pawl route` takes in a project's playbooks, and a broken one disables no other", () => {
  const project = makeProject({
    ...NODE_PROJECT,
    '.pawl/playbooks/release.md': playbook('release', 'triggers: [cut a release, 릴리스]\n'),
    '.pawl/playbooks/bug-fix.md': playbook('bug-fix', ''),
    '.pawl/playbooks/odd.md': playbook('odd', "triggers: ['4 @falt']\n"),
  });
  const routed = (prompt) => project.json(['route', prompt]).route;
  expect(['Please cut a release', '릴리스 해줘', BUG, 'thanks', ''].map(routed)).toEqual([
    ...['release', 'release', 'bug-fix'],
    ...[null, null],
  ]);
  expect(project.pawl('route -', { input: `${BUG}\n${LOGS.dated}` })).toMatchObject({
    code: 0,
    out: 'bug-fix: `pawl start bug-fix "GOAL"`\n',
    err: expect.stringMatching(/odd\.md:4 .*Did you mean @fault\?/),
  });
  expect(project.pawl('route').code).toBe(2);
});
