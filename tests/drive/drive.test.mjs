import { chmodSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { PLAN_PATH, planText, sourceCode, sourceFile, testFile } from '../support/plans.mjs';
import { drivenProject, FAKE, isGone, setAgents, startDriver, taskFiles, until } from './driven.mjs';

const DRIVE = ['drive', PLAN_PATH];
const built = { write: taskFiles(1) };

function expectComplete(project, { code, all }) {
  expect(all).toContain('Pawl: complete.');
  expect([code, project.json('status').caveats]).toEqual([0, []]);
}

test('a plan is carried through a failing check, a commit hook and a failed review, and none of the user’s work is committed', () => {
  const project = drivenProject(
    1,
    {
      'task-1 implement': [
        { write: { ...taskFiles(1), [sourceFile(1)]: 'exports.f1 = () => 0;\n' } },
        { write: { [sourceFile(1)]: `// XXX\n${sourceCode(1)}`, 'src/extra.txt': 'Extra.\n' } },
        { ...built, say: 'The name is poor.\nSTATUS: DONE_WITH_CONCERNS' },
      ],
      'task-1 spec-review': [{ say: '- [important] src/f1.js:1 Say what it does.\nVERDICT: fail' }, {}],
      'task-1 fix': [{ write: { [sourceFile(1)]: `// Times one.\n${sourceCode(1)}` } }],
    },
    { reviewerModels: { hardest: 'large' } },
  );
  project.write({
    'notes.txt': 'Mine.\n',
    'staged.txt': 'Mine too.\n',
    '.git/hooks/pre-commit': '#!/bin/sh\n! grep -rn XXX src\n',
  });
  chmodSync(join(project.root, '.git/hooks/pre-commit'), 0o755);
  project.git('add', 'staged.txt');
  const result = project.pawl(DRIVE);
  expectComplete(project, result);
  const [, afterCheck, afterHook, review, fix] = project.calls();
  expect(afterCheck.prompt).toMatch(/Failing now[\s\S]*actual: 0/);
  expect(afterHook.prompt).toMatch(/Git refused[\s\S]*f1.js:1:\/\/ XXX/);
  expect(review.prompt).toMatch(/also changed src\/extra.txt[\s\S]*The name is poor/);
  expect(review.prompt).not.toContain('Mine');
  expect(fix.prompt).toContain('Say what it does.');
  expect(project.calls().at(-1)).toMatchObject({ label: 'final-review', model: 'large' });
  expect(project.git('log', '--format=%s')).toBe('Fix: Multiply by 1\nMultiply by 1\nBegin');
  expect(project.git('status', '--short', '--', '*.txt')).toBe('A  staged.txt\n?? notes.txt');
  expect(project.pawl('report').out).toMatch(/Agent calls[\s\S]*task-1 · fix · \d+s/);
});

test('a commit-msg hook is obeyed', () => {
  const project = drivenProject(1, { 'task-1 implement': [built, { say: 'COMMIT: feat: multiply\nSTATUS: DONE' }] });
  project.write({ '.git/hooks/commit-msg': '#!/bin/sh\ngrep -q "^feat: " "$1" || { echo "Name a type"; exit 1; }\n' });
  chmodSync(join(project.root, '.git/hooks/commit-msg'), 0o755);
  expectComplete(project, project.pawl(DRIVE));
  expect(project.calls()[1].prompt).toContain('Name a type');
  expect(project.git('log', '--format=%s')).toBe('feat: multiply\nBegin');
  expect(project.pawl(DRIVE), 'a second time').toMatchObject({ code: 0, err: '' });
});

test('a question stops it with the command that answers, and what the user saves meanwhile stays theirs', () => {
  const project = drivenProject(1, { 'task-1 implement': [{ say: 'Which base?\nSTATUS: NEEDS_CONTEXT' }, built] });
  expect(project.pawl(DRIVE)).toMatchObject({
    code: 1,
    out: expect.stringMatching(/pawl done[\s\S]*Which base\?[\s\S]*`pawl drive`/),
  });
  expect(project.json('next').need).toEqual({ code: 'work', move: 'agent' });
  project.write({ 'later.txt': 'Mine.\n' });
  project.pawl(['done', 'Base ten.']);
  expectComplete(project, project.pawl('drive'));
  expect(project.calls()[1].prompt).toContain('Base ten.');
  expect(project.git('ls-files', 'later.txt')).toBe('');
});

test('a program that is missing, signed out, rate-limited, killed, silent or hung is named, and costs no attempt', () => {
  const failures = [{ error: '401 Please log in' }, { error: '429' }, { die: true }, { say: '' }, { hang: true }];
  const project = drivenProject(1, { 'task-1 implement': failures }, { implementer: 'codex' });
  expect(project.pawl(DRIVE)).toMatchObject({ code: 2, err: expect.stringContaining('`codex` is not on the PATH') });
  expect(project.json('status').state).toBe('none');
  setAgents(project, { implementer: FAKE, reviewer: FAKE });
  for (const cause of [/is signed out/, /is rate-limited[\s\S]*--hours/, /no answer[\s\S]*signal 9/])
    expect(project.pawl(DRIVE)).toMatchObject({ code: 1, all: expect.stringMatching(cause) });
  setAgents(project, { implementer: FAKE, reviewer: FAKE, minutes: 0.01 });
  expect(project.json('drive').stopped).toEqual({ why: 'agent', text: expect.stringContaining('time limit') });
  expect(project.json('next').missing).toEqual(['The task is not implemented. Dispatch the implementer.']);
});

test('a second driver is refused, and Ctrl-C or a kill leaves no agent behind and loses no work', async () => {
  const project = drivenProject(1, { 'task-1 implement': [{ ...built, hang: true }, { hang: true }, {}] });
  const first = startDriver(project, DRIVE);
  await until(() => project.has(sourceFile(1)));
  expect(project.pawl(DRIVE)).toMatchObject({ code: 1, err: expect.stringContaining(`process ${first.child.pid}`) });
  expect(project.json('next')).toMatchObject({ need: { code: 'driven', move: 'wait' } });
  first.child.kill('SIGINT');
  expect(await first.ended).toMatchObject({ code: 130, all: expect.stringContaining('Interrupted') });
  const second = startDriver(project, DRIVE);
  await until(() => project.calls().length === 2);
  second.child.kill('SIGKILL');
  await until(() => project.calls().every(({ pid }) => isGone(pid)));
  expectComplete(project, project.pawl('drive'));
  expect(project.git('ls-files', 'src')).toBe(sourceFile(1));
});

test.each([
  ['the plan', { [PLAN_PATH]: planText(1).replace('Use CommonJS', 'Do as you like') }, 'was edited during'],
  ['the user’s uncommitted file', { 'notes.txt': 'Mine, and more.\n' }, 'uncommitted edits to notes.txt'],
  ['a secret', { '.env': 'KEY=1\n' }, '.env looks secret'],
])('an implementer that writes %s stops it before any commit', (_, files, cause) => {
  const project = drivenProject(1, { 'task-1 implement': [{ write: { ...taskFiles(1), ...files } }] });
  project.write({ 'notes.txt': 'Mine.\n' });
  expect(project.pawl(DRIVE)).toMatchObject({ code: 1, out: expect.stringContaining(cause) });
  expect(project.git('log', '--format=%s')).toBe('Begin');
});

test('a test that guards nothing goes back to the implementer, who is not asked for ever', () => {
  const hollow = { ...taskFiles(1), [testFile(1)]: "require('assert').ok(true);\n" };
  const project = drivenProject(1, { 'task-1 implement': [{ write: hollow }] });
  expect(project.pawl(DRIVE)).toMatchObject({ code: 1, out: expect.stringContaining('asked twice') });
  expect(project.labels()).toEqual(Array(3).fill('task-1 implement'));
  expect(project.calls()[1].prompt).toMatch(/Still missing[\s\S]*without the change/);
});

test('under a contract a rate limit is waited out, a question is parked, and the tokens are capped', () => {
  const acts = [
    { error: 'Rate limit reached' },
    { say: 'Which base?\nSTATUS: NEEDS_CONTEXT' },
    { ...built, say: `${'So. '.repeat(9000)}\nSTATUS: DONE` },
  ];
  const project = drivenProject(1, { 'task-1 implement': acts });
  project.pawl(['start', PLAN_PATH]);
  expect(project.pawl('contract --hours 1 --tokens 9000 --way-out Stop').out).toContain('or 9000 tokens');
  expect(project.pawl('contract --tokens 9001').code).toBe(1);
  const { code, all } = project.pawl('drive');
  expect(all).toMatch(/The limit of 9000 tokens is used up[\s\S]*1 question parked[\s\S]*Trying again in/);
  expect([code, project.json('status').state, project.pawl('drive').code]).toEqual([1, 'paused', 1]);
  expect(project.labels()).toEqual(Array(3).fill('task-1 implement'));
});

test('with --parallel the lanes’ agents work at the same time', () => {
  const project = drivenProject(2, { 'task-1 implement': [{ ...built, after: 'task-2 implement' }] });
  expectComplete(project, project.pawl([...DRIVE, '--parallel']));
  expect(project.git('ls-files', 'src')).toBe('src/f1.js\nsrc/f2.js');
});

test('--review makes the due review of a run that is not the driver’s, and no more', () => {
  const project = drivenProject(1, { 'final-review': [{ write: { 'x.js': '1;\n' } }, {}] });
  project.pawl(['start', PLAN_PATH, '--inline']);
  expect(project.pawl('drive --review')).toMatchObject({ code: 1, err: expect.stringContaining('No review is due') });
  project.write(taskFiles(1));
  project.commit();
  project.pawl('check');
  expect(project.pawl('drive --review')).toMatchObject({
    code: 1,
    out: expect.stringContaining('x.js changed during'),
  });
  project.git('clean', '-fq', 'x.js');
  expectComplete(project, project.pawl('drive --review'));
  expect(project.json('status').verdicts).toMatchObject([{ review: 'final', source: 'observed' }]);
});
