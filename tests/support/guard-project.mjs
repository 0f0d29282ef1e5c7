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
