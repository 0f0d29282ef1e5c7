import { readdirSync } from 'node:fs';
import { join, relative } from 'node:path';
import { PLAN_PATH, planText } from '../support/plans.mjs';
import { makeProject, NODE_PROJECT, PLUGIN } from '../support/project.mjs';

export const SESSION = 'example-session';

/** The stored examples were recorded in this repository. With a fixed date, the same commits get the same ids. */
export function exampleProject() {
  const project = makeProject({ ...NODE_PROJECT, [PLAN_PATH]: planText(2) }, { init: false });
  const date = '2027-01-02T00:00:00Z';
  Object.assign(project.env, { GIT_AUTHOR_DATE: date, GIT_COMMITTER_DATE: date });
  project.git('init', '-q');
  project.commit('Begin');
  project.git('switch', '-qc', 'work');
  return project;
}

/** Puts a stored example where Pawl keeps such files, as if it had been recorded in this project. */
export function restore(project, name) {
  const example = join(PLUGIN, 'tests/faults/fixtures', name);
  for (const entry of readdirSync(example, { recursive: true, withFileTypes: true }).filter((each) => each.isFile())) {
    const path = relative(example, join(entry.parentPath, entry.name));
    const folder = path.startsWith('sessions')
      ? relative(project.root, join(project.home, '.local/state/pawl'))
      : '.pawl';
    project.write({
      [join(folder, path)]: project.read(join(example, path)).replaceAll('/home/user/shop', project.root),
    });
  }
}
