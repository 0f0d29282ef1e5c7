import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { route } from '../../src/features/routing/router.ts';
import { meets } from '../../src/features/routing/trigger.ts';
import { prompted } from '../process/session.mjs';
import { claudeEditor } from '../support/claude-editor.mjs';
import { makeProject, NODE_PROJECT, PLUGIN } from '../support/project.mjs';
import { figures, readPrompts } from './figures.mjs';

const catalog = { entries: JSON.parse(readFileSync(join(PLUGIN, 'dist/catalog.json'), 'utf8')) };
const routeOf = (prompt) => route(prompt, catalog).entry?.name;
const TRACE = 'TypeError: x is not a function\n    at total (src/cart.js:31:9)';
const IDEA = "Let's build a billing system";

const HINTS = {
  brainstorming: [
    IDEA,
    "let's make a react todo list",
    'I want to build a markdown editor with live preview',
    'make me a recipe sharing app',
    'ok, help me brainstorm how sharing should work',
    "let's build the search feature",
    'create a budgeting app for students',
    'I have an idea for a browser extension',
    '검색 기능 만들자',
    '이거 만들자',
    '가계부 앱을 하나 만들어 보자',
  ],
  'subagent-driven-development': [
    'execute docs/plans/2026-03-02-coupons.md',
    'Read @PLAN.md and implement it',
    'please work through specs/001-search/tasks.md',
    'docs/plans/coupons.md 실행해줘',
  ],
  'planning-with-files': ['continue implementing task_plan.md'],
  'bug-fix': [TRACE, 'again:\nTraceback (most recent call last):\n  File "a.py", line 3, in run\nKeyError: 1'],
  'autonomous-run': ["I'm going to bed, keep going until the suite passes"],
};

test.each(Object.entries(HINTS))('%s is named where it is nearly certain', (name, prompts) => {
  for (const prompt of prompts) {
    const forms = [prompt, `\ufeff${prompt.replaceAll('\n', '\r\n')}\r\n`, prompt.normalize('NFD')];
    expect(forms.map(routeOf), prompt).toEqual([name, name, name]);
  }
});

test.each([
  'the cart total is wrong',
  "no, that's still broken",
  'why did you change that file?',
  "ok let's build it",
  "let's build and run the tests",
  "let's build a docker image",
  "let's create a new branch for the feature",
  "let's make a commit",
  "let's build the app",
  'create a branch for the search feature',
  '브랜치 하나 만들자',
  '버튼을 파란색으로 만들자',
  'update docs/plans/coupons.md with what we did',
  'implement task 3 of docs/plans/coupons.md',
  'run the tests and update PLAN.md',
  'implement explanation.md',
  'I got a TypeError: earlier, never mind',
  `what does this mean?\n${TRACE}`,
  `${IDEA}. Skip the process`,
  `/poteto-mode ${IDEA}`,
  "I'm going to bed",
  '',
])('%j is left to the model', (prompt) => {
  expect(routeOf(prompt)).toBeUndefined();
});

test.each(['held-out', 'fresh'])('on the %s prompts, hints are right and trivial ones get none', (set) => {
  const { right, quiet } = figures(readPrompts(new URL(`${set}.jsonl`, import.meta.url)), routeOf);
  expect(right[0]).toBeGreaterThanOrEqual(0.9 * right[1]);
  expect(quiet[0]).toBeGreaterThanOrEqual(0.95 * quiet[1]);
});

test.each([
  ['release note', 'Draft the Release-Notes.', true],
  ["what's new", 'so, what’s new?', true],
  ['cut|tag + release', 'tag a new release', true],
  ['cut|tag + release', 'a shortcut to the release', false],
  ['deploy + !staging|preview', 'deploy to staging', false],
  ['deploy + !staging|preview', 'deploy it', true],
  ['deploy', "don't deploy", false],
  ['deploy', 'no, deploy', true],
  ['deploy', 'rename the tab to "Deploy"', false],
  ['deploy', 'open src/deploy/main.ts', false],
  ['배포 준비', '배포준비해줘', true],
  ['배포', '배포는 나중에', false],
])('the trigger %s on %j: %s', (trigger, prompt, met) => {
  expect(meets(prompt)(trigger)).toBe(met);
});

test('the words of a long paste are not the request', () => {
  const megabyte = (line) => Array.from({ length: 14_000 }, (_, n) => line(n)).join('\n');
  const log = megabyte((n) => `2026-03-01T10:00:${n % 60}Z INFO let's build a billing system, run docs/plan.md`);
  expect(routeOf(`count the lines of this:\n${log}`)).toBeUndefined();
  expect(routeOf(`${IDEA}\n${log}`)).toBe('brainstorming');
  expect(routeOf(`${TRACE}\n${megabyte((n) => `    at render (src/plan.js:${n}:1)`)}`)).toBe('bug-fix');
});

test('any text as a prompt or a trigger is answered', () => {
  const text = fc.string({
    unit: fc.oneof(fc.string({ unit: 'binary' }), fc.constantFrom(' + ', '|', '!', '(', '\\', '*')),
  });
  const property = fc.property(text, text, (prompt, trigger) => {
    routeOf(prompt);
    return typeof meets(prompt + trigger)(trigger) === 'boolean';
  });
  fc.assert(property, { seed: 5, numRuns: 300 });
});

test('the hook adds one line, and none against an open run, a paused one, or one left by another session', async () => {
  const { project, editor, answer } = await prompted(TRACE);
  expect(answer.context).toBe(
    'Pawl: the bug-fix playbook fits this request. Begin with `pawl start bug-fix "GOAL"`, unless it is a tiny job.',
  );
  const hinted = async (session) => (await session.prompt(IDEA)).context.includes('fits this request');
  expect((await editor.prompt(`<task-notification>\n${TRACE}`)).context).toBe('');
  await editor.shell('pawl start bug-fix total');
  const cleared = claudeEditor(project, { session: 'after-clear' });
  await cleared.start('clear');
  expect([await hinted(editor), await hinted(cleared)]).toEqual([false, false]);
  expect((await cleared.prompt('/poteto-mode go on')).context).toContain('`pawl resume --run');
  await editor.shell('pawl pause');
  expect(await hinted(editor)).toBe(false);
  await editor.shell('pawl abandon');
  expect([await hinted(editor), await hinted(cleared)]).toEqual([true, true]);
});

test('a user who leaves an open run is offered a contract, which the offered command sets', async () => {
  const { editor } = await prompted('hello');
  await editor.shell('pawl start bug-fix total');
  expect((await editor.prompt('the worker is going to sleep too early')).context).toBe('');
  expect((await editor.prompt('자러 간다')).context).toContain('pawl contract');
  const [, command] = (await editor.prompt("I'm going to bed")).context.match(/`(pawl contract.*?)`/);
  expect((await editor.shell(command)).code).toBe(0);
  expect((await editor.prompt("I'm going to bed")).context).not.toContain('set a contract');
});

test.each([
  ['pwf', 'planning-with-files'],
  ['setup-pstack', 'setup-pawl'],
])('the typed /%s brings the text of %s with it', async (typed, name) => {
  const { answer } = await prompted(`/${typed} the export`);
  expect(answer.context).toContain(catalog.entries.find((entry) => entry.name === name).body.slice(-200));
});

const playbook = (name, more) =>
  `---\nname: ${name}\ndescription: Ours.\n${more}---\n## Do it\nGates: note\n\nDo it.\n`;

test("a project's triggers come first, at the top level or under metadata, and two that match give no hint", () => {
  const project = makeProject({
    ...NODE_PROJECT,
    '.pawl/playbooks/release.md': playbook('release', 'triggers: [cut a release, 릴리스]\n'),
    '.pawl/playbooks/bill.md': playbook('bill', 'metadata:\n  aliases: pay\n  triggers: |\n    invoice\n    billing\n'),
  });
  const routed = (prompt) => project.json(['route', prompt]).route;
  expect(['릴리스 해줘', IDEA, 'cut a release of billing'].map(routed)).toEqual(['release', 'bill', null]);
  expect(project.json('show pay').name).toBe('bill');
  expect(project.pawl('route -', { input: TRACE }).out).toBe('bug-fix: `pawl start bug-fix "GOAL"`\n');
  expect(project.pawl('route').code).toBe(2);
});

test('a playbook with old triggers still starts, and `pawl compile` names each replacement', () => {
  const old = ['8 hotfix', '-2 draft', 'tag > version', '^publish', 'deploy*', '@fault', 'ship + #order'];
  const front = `triggers:\n${old.map((trigger) => `  - '${trigger}'\n`).join('')}`;
  const project = makeProject({ ...NODE_PROJECT, '.pawl/playbooks/release.md': playbook('release', front) });
  expect(project.json('compile').faults.map(({ line, fix }) => [line, fix])).toEqual(
    ['the weight', '+ !WORDS', 'a + b', '`^`', 'deploy|deploying', 'bug|crash', 'a sign'].map((words, n) => [
      5 + n,
      expect.stringContaining(words),
    ]),
  );
  expect(['a hotfix', 'a draft'].map((prompt) => project.json(['route', prompt]).route)).toEqual(['release', null]);
  expect(project.pawl('start release').code).toBe(0);
});
