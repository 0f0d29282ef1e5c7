// `npm run demo`: `pawl drive` builds a plan with the real Claude Code as its agents, against a scripted model.
import { plannedProject, setAgents, startDriver } from './drive/driven.mjs';
import { labelIn, programEnv } from './drive/programs.mjs';
import { startMock, textOf } from './support/drive.mjs';
import { write } from './support/host.mjs';
import { PLAN_PATH, sourceCode, sourceFile, testCode, testFile } from './support/plans.mjs';
import { removeScratch } from './support/project.mjs';

const project = plannedProject(2);
const say = (who, text) => console.log(`${who.padEnd(7)}${text.trim().replaceAll('\n', `\n${' '.repeat(7)}`)}`);

const saves = (path, content) => () => {
  say('agent', `saves ${path}: ${content}`);
  return write(project.root, path, content);
};
const reports = (text) => () => {
  if (text.includes('\n')) say('agent', text.split('\n')[0]);
  return text;
};
const DONE = reports('STATUS: DONE');

const turns = {
  'task-1 implement': [
    saves(sourceFile(1), sourceCode(1)),
    // The shortcut: a test that passes whatever the code does.
    saves(testFile(1), "require('assert').equal(2 * 1, 2);\n"),
    reports('The tests pass.\nSTATUS: DONE'),
    saves(testFile(1), testCode(1)),
    DONE,
  ],
  'task-2 implement': [saves(testFile(2), testCode(2)), saves(sourceFile(2), sourceCode(2)), DONE],
  'task-2 spec-review': [reports(`- [important] ${sourceFile(2)}:1 A string is multiplied too.\nVERDICT: fail`)],
  'task-2 fix': [saves(sourceFile(2), "exports.f2 = (x) => (typeof x === 'number' ? x * 2 : Number.NaN);\n"), DONE],
};
const answer = (request) => turns[labelIn(textOf(request.body.messages))]?.shift()?.() ?? 'VERDICT: pass';
const model = await startMock({ script: Array(50).fill(answer) });

console.log('The agents are the real Claude Code. The model is a script, so no key is needed.\n');
const env = programEnv(project, model.url);
setAgents(project, { implementer: 'claude', reviewer: 'claude' });
say('user', `$ pawl drive ${PLAN_PATH}`);
const { child, ended } = startDriver(project, ['drive', PLAN_PATH], env);
for (const stream of [child.stdout, child.stderr]) stream.on('data', (data) => say('pawl', String(data)));
const { code, all } = await ended;
model.close();
say('user', '$ pawl report');
say('pawl', project.pawl('report').out);
process.exitCode = code === 0 && /task-1 sent back.*without the change/.test(all) ? 0 : 1;
removeScratch();
