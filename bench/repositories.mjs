import { statSync, truncateSync } from 'node:fs';
import { join } from 'node:path';
import { claudeEditor } from '../tests/support/claude-editor.mjs';
import { makeProject } from '../tests/support/project.mjs';
import { median, round } from './timing.mjs';

const TURNS = 9;
const untracked = (name) => (project) =>
  project.write(Object.fromEntries(Array.from({ length: 30_000 }, (_, n) => [name(n), `value = ${n}\n`])));

const CASES = {
  'nothing stray': () => {},
  'a 1 GB file'(project) {
    project.write({ 'dump.bin': '' });
    truncateSync(join(project.root, 'dump.bin'), 2 ** 30);
  },
  '30,000 files in a folder': untracked((n) => `venv/package-${n % 150}/lib/module_${n}.py`),
  '30,000 files among tracked ones': untracked((n) => `test/data-${n}.csv`),
};

/** The hooks of a prompt, an edit, a test run and a stop. The last call waits for work that was put off. */
async function turn(editor, n) {
  const began = performance.now();
  await editor.prompt('change it');
  await editor.write('src/app.js', `// ${n}\n`);
  await editor.useTool('Bash', { command: 'npm test' }, () => ({
    fields: { tool_response: { stdout: 'ok', stderr: '' } },
  }));
  await editor.stop();
  await editor.classify('ls');
  return performance.now() - began;
}

/** What stray files add to a turn's hook time after the first, and to the session log. The cases take turns. */
export async function measure() {
  const sessions = Object.entries(CASES).map(([name, arrange]) => {
    const project = makeProject();
    arrange(project);
    const editor = claudeEditor(project);
    return { name, editor, times: [], log: join(project.home, `.local/state/pawl/sessions/${editor.session}.jsonl`) };
  });
  for (let n = 0; n <= TURNS; n++) for (const { editor, times } of sessions) times.push(await turn(editor, n));
  const plain = median(sessions[0].times.slice(1));
  return sessions.flatMap(({ name, times, log }, n) => {
    const ms = median(times.slice(1));
    return [
      n === 0
        ? { measure: `${name}: a turn's hooks`, value: round(ms, 0), unit: 'ms' }
        : { measure: `${name}: a turn's hooks`, value: round(ms / plain), unit: 'times', limit: 2 },
      {
        measure: `${name}: session log`,
        value: round(statSync(log).size / 1000 / times.length, 1),
        unit: 'KB a turn',
        limit: 10,
      },
    ];
  });
}
