import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { scriptedModel } from '../hosts/support/model.mjs';
import { HOSTS } from '../hosts/support/real-hosts.mjs';
import { startMock, textOf } from '../support/drive.mjs';
import { PLAN_PATH, sourceCode, sourceFile } from '../support/plans.mjs';
import { drivenProject, plannedProject, setAgents, startDriver, taskFiles } from './driven.mjs';
import { labelIn, programEnv } from './programs.mjs';

const writes = (name, { root }, files) =>
  Object.entries(files).map(([path, content]) => HOSTS[name].write(join(root, path), content));

test('Codex builds five tasks in its sandbox and Claude Code reviews them, through a failed review and a kill', async () => {
  const project = plannedProject(5);
  setAgents(project, { implementer: 'codex', reviewer: 'claude' });
  const turns = { 'task-2 fix': writes('codex', project, { [sourceFile(2)]: `// Doubles.\n${sourceCode(2)}` }) };
  for (const n of [1, 2, 3, 4, 5]) turns[`task-${n} implement`] = writes('codex', project, taskFiles(n));
  turns['task-1 implement'].push(HOSTS.codex.shell('touch .git/probe'), HOSTS.codex.shell('pawl waive "it is simple"'));
  let driver;
  turns['task-4 implement'].splice(1, 0, () => new Promise(() => driver.child.kill('SIGKILL')));
  const codex = await scriptedModel(({ all }) => {
    const turn = turns[labelIn(all)].shift() ?? { say: 'STATUS: DONE' };
    return typeof turn === 'function' ? turn() : turn;
  });
  const failures = { 'task-2 spec-review': ['- [important] src/f2.js:1 Say what it does.\nVERDICT: fail'] };
  const review = ({ body }) => failures[labelIn(textOf(body.messages))]?.shift() ?? 'VERDICT: pass';
  const claude = await startMock({ script: Array(20).fill(review) });
  onTestFinished(() => [codex, claude].forEach((model) => void model.close()));
  const env = programEnv(project, claude.url, 'codex', codex.url);
  expect(project.pawl('install codex', { env: { ...env, PATH: env.PATH.replace(/^[^:]*:/, '') } }).code).toBe(0);

  driver = startDriver(project, ['drive', PLAN_PATH], env);
  expect(await driver.ended).toMatchObject({ code: null, all: expect.stringContaining('task-3 quality-review') });
  expect(await startDriver(project, ['drive'], env).ended).toMatchObject({ code: 0 });
  const { state, caveats, verdicts } = project.json('status');
  expect([state, caveats, verdicts.length, verdicts.filter(({ pass }) => !pass).length]).toEqual([
    'complete',
    [],
    12,
    1,
  ]);
  expect(project.git('status', '--short', 'src', 'test')).toBe('');

  const seen = codex.requests.map(({ fresh }) => fresh).join('\n');
  expect(seen, 'the sandbox').toMatch(/probe.*Read-only file system/);
  expect(seen, "Pawl's hooks").toMatch(HOSTS.codex.refused);
  expect(seen, 'the bootstrap').not.toContain('pawl show');
  const fix = codex.requests.find(({ all }) => labelIn(all) === 'task-2 fix');
  expect(fix.all, 'the same agent').toContain('# Your brief: task-2 implement');
  expect(project.pawl('report').out).toMatch(/final-review · opus · \d+s, 110 tokens/);
}, 600_000);

test('`pawl review` asks the reviewer’s program, with no key of its own', async () => {
  const project = plannedProject(1);
  setAgents(project, { reviewer: 'codex' });
  project.write({ 'test/smoke.test.js': '// Gone.\n' });
  const model = await scriptedModel(() => ({ say: '- [important] test/smoke.test.js:1 It is gone.\nVERDICT: fail' }));
  onTestFinished(() => model.close());
  const { code, all } = await startDriver(project, ['review'], programEnv(project, '', 'codex', model.url)).ended;
  expect([code, all]).toEqual([1, expect.stringMatching(/codex[\s\S]*It is gone/)]);
  expect(model.requests[0].all).toContain('+// Gone.');
});

test.each(['codex', 'copilot', 'gemini', 'opencode'])('%s implements, and cannot write as a reviewer', async (name) => {
  const project = drivenProject(1, {}, { implementer: name });
  const turns = writes(name, project, taskFiles(1));
  const model = await scriptedModel(() => turns.shift() ?? { say: 'Nothing more.' });
  onTestFinished(() => model.close());
  const env = programEnv(project, undefined, name, model.url);
  turns.push({ say: 'STATUS: DONE' });
  project.pawl(['start', PLAN_PATH, '--inline']);
  // With no reviewer that works, it stops at the final review.
  setAgents(project, { implementer: name, reviewer: 'exit 1' });
  expect((await startDriver(project, ['drive'], env).ended).all).toContain(`task-1 implement · ${name} · DONE`);
  setAgents(project, { reviewer: name });
  turns.push(...writes(name, project, { 'made.js': '1;\n' }), { say: 'VERDICT: pass' });
  const { code, all } = await startDriver(project, ['drive', '--review'], env).ended;
  expect([code, project.has('made.js'), project.json('status').state], all).toEqual([0, false, 'complete']);
  expect(model.requests.at(-1).all).toContain(sourceCode(1).trim());
});
