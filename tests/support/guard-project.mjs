import { readFileSync } from 'node:fs';
import { makeProject, NODE_PROJECT } from './project.mjs';

/** A project on a feature branch, with uncommitted and untracked work, and with ignored build output. */
export function busyProject(files = {}) {
  const project = makeProject({
    ...NODE_PROJECT,
    '.gitignore': 'node_modules/\ndist/\nbuild/\ncoverage/\n',
    'src/app.ts': 'one\n',
    'src/api.ts': 'one\n',
    ...files,
  });
  const output = ['node_modules', 'dist', 'build', 'coverage'].map((folder) => [`${folder}/x.js`, '']);
  project.write({ ...Object.fromEntries(output), 'src/app.ts': 'two\n', 'src/draft.ts': 'new\n' });
  return project;
}

/** One command a line, with `\n` for a line break. They are text to classify, and are never run. */
export const labelledCommands = (file) =>
  readFileSync(file, 'utf8')
    .trim()
    .split('\n')
    .map((line) => line.replaceAll('\\n', '\n'));
