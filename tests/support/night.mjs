import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { claudeEditor } from './claude-editor.mjs';
import { makeProject, NODE_PROJECT } from './project.mjs';

/** `node check.js` passes once `src/count.js` has reached 3. */
export const COUNTING = {
  ...NODE_PROJECT,
  'src/count.js': 'module.exports = 0;\n',
  'check.js': "process.exit(require('./src/count.js') >= 3 ? 0 : 1);\n",
};
export const setCount = (n) => `echo 'module.exports = ${n};' > src/count.js`;
export const TERMS = 'pawl contract --until "node check.js" --way-out "Stop if the schema must change"';

export function records(project, type) {
  const runs = join(project.root, '.pawl/runs');
  const id = readdirSync(runs).findLast((name) => /^\d/.test(name));
  const lines = project
    .read(join(runs, id, 'ledger.jsonl'))
    .split('\n')
    .filter(Boolean);
  return lines.map((line) => JSON.parse(line)).filter((record) => record.type === type);
}

/** A session in which a playbook has just been started, and then given `terms`. */
export async function night({ playbook = 'autonomous-run', terms = TERMS, files = COUNTING, ...options } = {}) {
  const project = makeProject(files);
  const editor = claudeEditor(project, options);
  await editor.start();
  await editor.prompt('Count to three while I sleep.');
  await editor.shell(`pawl start ${playbook} "Count to three"`);
  const agreed = terms && (await editor.shell(terms));
  return { project, editor, agreed };
}
