import { bash, newText, startMock, textOf } from '../support/drive.mjs';
import { driveHost, write } from '../support/host.mjs';
import { PLAN_PATH } from '../support/plans.mjs';
import { plannedProject, taskFiles } from './driven.mjs';
import { labelIn, programEnv } from './programs.mjs';

/** Claude Code starts the driver in the background, with no setting, so its agents are Claude Code too. */
export async function drivenFromEditor(tasks, first = []) {
  const project = plannedProject(tasks);
  const turns = {};
  for (let n = 1; n <= tasks; n++)
    turns[`task-${n} implement`] = Object.entries(taskFiles(n)).map(([path, text]) => write(project.root, path, text));
  const answer = ({ body }) => {
    const label = labelIn(textOf(body.messages));
    return turns[label] ? (turns[label].shift() ?? 'STATUS: DONE') : 'VERDICT: pass';
  };
  const agents = await startMock({ script: Array(100).fill(answer) });
  const { PATH } = programEnv(project);
  const woken = (request) => {
    const file = newText(request).match(/<output-file>(.*)<\/output-file>/)?.[1];
    return newText(request).includes('Pawl: complete') ? 'It is complete.' : bash(`tail -3 '${file}'`);
  };
  const start = bash(`ANTHROPIC_BASE_URL=${agents.url} pawl drive ${PLAN_PATH}`, { run_in_background: true });
  const script = [...first, start, 'Pawl is driving the plan.', woken, woken];
  try {
    const result = await driveHost(project, { prompt: 'Run the plan.', script, env: { PATH } });
    return { project, result, agents };
  } finally {
    agents.close();
  }
}
