import { claudeEditor } from './claude-editor.mjs';
import { PLAN_PATH, planText } from './plans.mjs';
import { makeProject, NODE_PROJECT } from './project.mjs';

/** A project and an editor session in which a plan has just been started. */
export async function startedPlan({
  tasks = 2,
  plan = planText(tasks),
  files,
  flags = '',
  open = claudeEditor,
  branch = 'work',
  ...options
} = {}) {
  const project = makeProject({ ...NODE_PROJECT, [PLAN_PATH]: plan, ...files }, { branch });
  const editor = open(project, options);
  await editor.start();
  await editor.prompt('Build the multipliers, please.');
  const started = await editor.shell(`pawl start ${PLAN_PATH} ${flags}`);
  return { project, editor, started };
}
