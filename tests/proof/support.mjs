import { runnerProject, scripts } from '../runners/support.mjs';

export { BUG, EMPTY, FIX, SUMS, tests } from '../checks/shop.mjs';

import { BUG, EMPTY, tests } from '../checks/shop.mjs';

export const WRONG = BUG.replace('0);', '0) + 0;');
export const manifest = (more, rest) => scripts({ test: 'node --test', ...more }, { type: 'module', ...rest });
export const NODE = { 'package.json': manifest(), 'src/cart.js': BUG, 'test/cart.test.js': tests(EMPTY) };

/** A bug fix that has reached the step of its failing test. `before` sets up what git does not hold. */
export function bugFix(files = NODE, before = () => {}) {
  const project = runnerProject(files);
  // Copies that are kept go when the project does.
  project.env.TMPDIR = project.home;
  before(project);
  project.pawl('start bug-fix total');
  project.pawl(['done', 'The first item is dropped.']);
  return project;
}

/** Writes the files and runs `pawl check`. */
export function checked(project, files = {}) {
  project.write(files);
  const view = project.json('check');
  const caveats = Object.fromEntries(view.caveats.map(({ code, text }) => [code, text]));
  return { step: view.step?.id, missing: view.missing.join(' '), caveats };
}
