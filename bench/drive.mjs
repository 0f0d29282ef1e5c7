// Five tasks whose reviews all pass, in the real Claude Code with a scripted model, in each way of running a plan.
import { existsSync, readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { drivenProject, plannedProject } from '../tests/drive/driven.mjs';
import { drivenFromEditor } from '../tests/drive/from-editor.mjs';
import { bash, textOf, tool } from '../tests/support/drive.mjs';
import { driveHost, obedient, write } from '../tests/support/host.mjs';
import { PLAN_PATH, sourceCode, sourceFile, testCode, testFile } from '../tests/support/plans.mjs';
import { round, tokens } from './timing.mjs';

const TASKS = [1, 2, 3, 4, 5];
const skill = (name) => tool('Skill', { skill: name });
const SKILL = skill('pawl:subagent-driven-development');

const building = ({ root }, n, check) => [
  [write(root, testFile(n), testCode(n)), write(root, sourceFile(n), sourceCode(n))],
  bash(`git add src test && git commit -qm "Task ${n}" && ${check}`),
];

/** Tokens are all that the main agent is sent over its turns, cached or not: system text, tools and messages. */
function rows(way, { requests }, limit) {
  const main = requests.filter(({ kind }) => kind === 'main');
  const tools = tokens(JSON.stringify(main[0].body.tools));
  const sent = main.reduce((sum, { body }) => sum + tools + tokens(textOf([body.system, body.messages])), 0);
  return [
    { measure: `${way}: main agent`, value: main.length, unit: 'turns', limit },
    { measure: `${way}: sent to the main agent`, value: sent, unit: 'tokens' },
  ];
}

function completed(project, result) {
  if (project.json('status').state !== 'complete')
    throw new Error('The run did not complete, so its cost says nothing.');
  return result;
}

async function inEditor(opening) {
  const project = plannedProject(TASKS.length);
  const built = TASKS.map((n) => [`task-${n}-implement`, [...building(project, n, 'pawl check'), 'STATUS: DONE']]);
  const otherwise = (text) => text.includes('Pawl: complete') && 'It is complete.';
  const agents = { ...Object.fromEntries(built), '-review.md': ['VERDICT: pass', 'VERDICT: pass'] };
  return completed(
    project,
    await driveHost(project, { script: [...opening(project), ...obedient({ otherwise })], agents }),
  );
}

/** The fewest turns that the peer's skill allows: its scripts and ledger lines share calls, and it keeps no to-do list. */
async function withPeer(peer) {
  const project = plannedProject(TASKS.length);
  const folder = join(peer, 'skills/subagent-driven-development');
  const templates = ['implementer-prompt.md', 'task-reviewer-prompt.md', '../requesting-code-review/code-reviewer.md'];
  const [implementer, reviewer, final] = templates.map((name) => readFileSync(join(folder, name), 'utf8'));
  const run = (name, args) => `bash '${folder}/scripts/${name}' ${PLAN_PATH} ${args}`;
  const agent = (job, template) =>
    tool('Agent', {
      ...{ subagent_type: 'general-purpose', description: job, run_in_background: false },
      prompt: `${job}\n${template.match(/^```\n(.*?)^```$/ms)?.[1] ?? template}`,
    });
  const ledger = (n) => `echo 'Task ${n}: complete' >> "$(${run('sdd-workspace', '')})/progress.md"`;
  const script = [
    skill('superpowers:subagent-driven-development'),
    bash(
      `cat ${PLAN_PATH}; cat ${templates.map((name) => `'${join(folder, name)}'`).join(' ')}; ${run('task-brief', 1)}`,
    ),
    ...TASKS.flatMap((n) => [
      agent(`Build task ${n}.`, implementer),
      bash(run('review-package', 'HEAD~1 HEAD')),
      agent('Judge it.', reviewer),
      bash(`${ledger(n)}; ${n < TASKS.length ? run('task-brief', n + 1) : run('review-package', 'main HEAD')}`),
    ]),
    agent('Judge it.', final),
    'It is complete.',
  ];
  const built = TASKS.map((n) => [`Build task ${n}.`, [...building(project, n, 'npm test'), 'DONE']]);
  const agents = { ...Object.fromEntries(built), 'Judge it.': ['Approved.'] };
  const result = await driveHost(project, { pluginDirs: [peer], script, agents });
  if (!project.has(sourceFile(TASKS.length))) throw new Error('The peer built nothing, so its cost says nothing.');
  return result;
}

/** From one reviewer's start to the next agent's, no check runs. That includes a whole life of the stand-in agent. */
function slowestStepMs() {
  const project = drivenProject(TASKS.length);
  completed(project, project.pawl(['drive', PLAN_PATH]));
  const calls = project.calls();
  const gaps = calls.flatMap(({ at, label }, n) =>
    n > 0 && /spec|quality/.test(calls[n - 1].label) && label !== 'final-review' ? at - calls[n - 1].at : [],
  );
  return round(Math.max(...gaps), 0);
}

export async function measure({ peers = [] } = {}) {
  const driven = await drivenFromEditor(TASKS.length, [SKILL]);
  const inline = (project) => [
    skill('pawl:executing-plans'),
    bash(`pawl start ${PLAN_PATH} --inline; cat ${PLAN_PATH}`),
    ...TASKS.flatMap((n) => building(project, n, 'pawl check')),
  ];
  const all = [
    ...rows('pawl drive', completed(driven.project, driven.result), 5),
    ...rows('Subagents', await inEditor(() => [SKILL, bash(`pawl start ${PLAN_PATH}`)])),
    ...rows('Inline', await inEditor(inline)),
    { measure: "The driver's slowest step between two agents", value: slowestStepMs(), unit: 'ms', limit: 1000 },
  ];
  for (const peer of peers.filter((path) => existsSync(join(path, 'skills/subagent-driven-development/scripts'))))
    all.push(...rows(basename(peer), await withPeer(peer)));
  return all;
}
