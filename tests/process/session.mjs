import { join } from 'node:path';
import { claudeEditor } from '../support/claude-editor.mjs';
import { makeProject, NODE_PROJECT } from '../support/project.mjs';

export const SHOP = {
  ...NODE_PROJECT,
  'src/cart.js': 'exports.limit = 10;\n',
  'src/auth.js': 'exports.tries = 3;\n',
};

/** A shop, and an editor session that has just been given a prompt. */
export async function prompted(prompt = 'set the limit to 20', { files = SHOP, before, init, ...options } = {}) {
  const project = makeProject(files, { init });
  project.env.XDG_STATE_HOME = project.home;
  before?.(project);
  const editor = claudeEditor(project, options);
  await editor.start();
  const answer = await editor.prompt(prompt);
  const records = (type) =>
    project
      .read(join(project.home, 'pawl/sessions', `${editor.session}.jsonl`))
      .split('\n')
      .filter(Boolean)
      .map((line) => JSON.parse(line))
      .filter((record) => record.type === type);
  return { project, editor, answer, records };
}

export const numbered = (lines) => Array.from({ length: lines }, (_, n) => `exports.n${n} = ${n};\n`).join('');
