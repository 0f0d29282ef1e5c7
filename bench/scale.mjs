import { appendFileSync, cpSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { dispatch, implement, PLAN_PATH } from '../tests/support/plans.mjs';
import { PAWL } from '../tests/support/project.mjs';
import { startedPlan } from '../tests/support/started.mjs';
import { hookCost } from './hooks.mjs';
import { nodeStarts } from './timing.mjs';

const runFolder = ({ project, editor }) => join(project.root, '.pawl/runs', editor.next().run);

const SIZES = {
  small: () => startedPlan(),
  async '50,000 files'() {
    const files = Object.fromEntries(Array.from({ length: 50_000 }, (_, n) => [`lib/${n % 500}/${n}.js`, `// ${n}\n`]));
    const started = await startedPlan({ files });
    // As after any ordinary `git status`, the index knows that the files are unchanged.
    started.project.git('status');
    return started;
  },
  '1,000 tasks': () => startedPlan({ tasks: 1000 }),
  async '100,000 records'() {
    const started = await startedPlan();
    await started.editor.shell('npm test');
    const ledger = join(runFolder(started), 'ledger.jsonl');
    appendFileSync(
      ledger,
      `\n${readFileSync(ledger, 'utf8')
        .split('\n')
        .findLast((line) => line.includes('"type":"check"'))}`.repeat(100_000),
    );
    return started;
  },
  async '500 old runs'() {
    const started = await startedPlan();
    const folder = runFolder(started);
    for (let n = 0; n < 500; n++)
      cpSync(folder, join(folder, `../200101-${String(n).padStart(9, '0')}-old`), { recursive: true });
    return started;
  },
};

const COMMANDS = [
  'next',
  'status',
  'report',
  `lint ${PLAN_PATH}`,
  'show bug-fix',
  'route fix-the-crash',
  'guard ls',
  'config',
  'verify -- true',
];
const HOOKS = {
  'session start hook': { hook_event_name: 'SessionStart', source: 'startup', session_id: 'other' },
  'write hook': { hook_event_name: 'PreToolUse', tool_name: 'Write', tool_input: { file_path: 'src/a.js' } },
  'stop hook': { hook_event_name: 'Stop' },
};

/** Commands and hooks at a spec review, on small and large inputs. */
export async function measure() {
  const rows = [];
  for (const [size, make] of Object.entries(SIZES)) {
    const started = await make();
    const { project, editor } = started;
    await dispatch(editor, implement(1));
    const add = (name, { ms, megabytes }) =>
      rows.push({ measure: `${size}: ${name}`, value: ms, unit: `ms, ${megabytes} MB` });
    const options = { cwd: project.root, env: { ...project.env, ...editor.shellEnv }, rounds: 5 };
    for (const command of COMMANDS)
      add(`pawl ${command.split(' ')[0]}`, nodeStarts([PAWL, ...command.split(' ')], options));
    for (const [name, payload] of Object.entries(HOOKS)) add(name, hookCost(started, payload, 5));
  }
  return rows;
}
