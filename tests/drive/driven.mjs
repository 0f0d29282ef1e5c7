import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { PLAN_PATH, planText, sourceCode, sourceFile, testCode, testFile } from '../support/plans.mjs';
import { makeProject, PAWL, PLUGIN } from '../support/project.mjs';

export const FAKE = `node '${join(PLUGIN, 'tests/drive/fake-agent.cjs')}'`;

export const taskFiles = (n) => ({ [testFile(n)]: testCode(n), [sourceFile(n)]: sourceCode(n) });

export function setAgents({ home }, agents) {
  mkdirSync(join(home, '.config/pawl'), { recursive: true });
  writeFileSync(join(home, '.config/pawl/config.yaml'), JSON.stringify({ agents }));
}

export const plannedProject = (tasks) =>
  makeProject({
    'package.json': '{ "name": "shop", "scripts": { "test": "node --test" } }\n',
    'test/smoke.test.js': "require('node:test')('it runs', () => {});\n",
    [PLAN_PATH]: planText(tasks).replaceAll('`node test/', '`node --test test/'),
  });

/** A project with a plan and fake agents, which build each task and pass it unless `script` says otherwise. */
export function drivenProject(tasks, script = {}, agents = {}) {
  const project = plannedProject(tasks);
  const honest = Array.from({ length: tasks }, (_, n) => [`task-${n + 1} implement`, [{ write: taskFiles(n + 1) }]]);
  writeFileSync(join(project.home, 'script.json'), JSON.stringify({ ...Object.fromEntries(honest), ...script }));
  setAgents(project, { implementer: FAKE, reviewer: FAKE, ...agents });
  const log = join(project.home, 'calls.jsonl');
  const calls = () => (existsSync(log) ? project.read(log).split('\n').slice(0, -1).map(JSON.parse) : []);
  return { ...project, calls, labels: () => calls().map(({ label }) => label) };
}

/** Leaves this process free to serve a model, or to signal the driver. */
export function startDriver({ root, env }, args, more) {
  const child = spawn(process.execPath, [PAWL, ...args], { cwd: root, env: { ...env, ...more }, timeout: 400_000 });
  let all = '';
  for (const stream of [child.stdout, child.stderr]) stream.on('data', (data) => (all += data));
  return { child, ended: once(child, 'close').then(([code]) => ({ code, all })) };
}

export async function until(holds) {
  for (let left = 1200; !holds(); left--) {
    if (left === 0) throw new Error(`Never happened: ${holds}`);
    await sleep(50);
  }
}

export function isGone(pid) {
  try {
    process.kill(pid, 0);
    return false;
  } catch {
    return true;
  }
}
