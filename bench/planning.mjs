import { join } from 'node:path';
import { bash, newText, textOf, tool } from '../tests/support/drive.mjs';
import { driveHost, write } from '../tests/support/host.mjs';
import { makeProject, NODE_PROJECT } from '../tests/support/project.mjs';
import { tokens } from './timing.mjs';

const PROMPTS = 10;
const LIMIT = 3100;
const PHASES = [
  'Study the gateway',
  'Design the retry',
  'Build the retry',
  'Test the failure paths',
  'Write the notes',
];

const PLAN = [
  '# Task Plan\n\n## Goal\nRetry failed payments without charging a customer twice.\n\n## Phases\n',
  ...PHASES.map((name, n) => {
    const boxes = ['List what it needs', 'Do the work', 'Write down the result'].map((item) => `- [ ] ${item}\n`);
    return `### Phase ${n + 1}: ${name}\n${boxes.join('')}- **Status:** ${n === 0 ? 'in_progress' : 'pending'}\n`;
  }),
].join('\n');

const times = (length, make) => Array.from({ length }, (_, n) => make(n));

/** One prompt's ten calls: five reads, three writes of new code, and two shell commands, the last of them the tests. */
const turns = (root, prompt) => [
  ...times(5, (n) => tool('Read', { file_path: join(root, `lib/old-${prompt}-${n}.js`) })),
  ...times(3, (n) => write(root, `src/new-${prompt}-${n}.js`, `exports.value = ${n};\n`)),
  bash('git status --short'),
  bash('npm test'),
  'Done.',
];

/**
 * Ten prompts and 100 tool calls on the real host. With Pawl, one more call starts the plan, and what it prints is
 * counted too.
 */
export async function planningJourney({ withPawl = true } = {}) {
  const old = times(PROMPTS, (prompt) => times(5, (n) => [`lib/old-${prompt}-${n}.js`, `exports.value = ${n};\n`]));
  const project = makeProject({
    ...NODE_PROJECT,
    ...Object.fromEntries(old.flat()),
    'task_plan.md': PLAN,
    'findings.md': '# Findings\n- The gateway allows three retries (its manual).\n',
    'progress.md': '# Progress\n',
  });
  const result = await driveHost(project, {
    ...(!withPawl && { pluginDirs: [] }),
    prompt: times(PROMPTS, (n) => `Go on with part ${n + 1}.`),
    script: [
      ...(withPawl ? [bash('pawl start task_plan.md')] : []),
      ...times(PROMPTS, (prompt) => turns(project.root, prompt)).flat(),
    ],
  });
  const requests = result.requests.filter(({ kind }) => kind === 'main');
  const { system, tools } = requests[0].body;
  const delivered = [textOf(system), JSON.stringify(tools), ...requests.map(newText)];
  // The two projects' folders have different random names.
  const text = delivered.join('\n').replace(/pawl-test-\w{6}/g, 'pawl-test');
  return { project, result, text, turns: requests.length, tokens: tokens(text), ms: result.ms };
}

export async function measure() {
  const [pawl, bare] = [await planningJourney(), await planningJourney({ withPawl: false })];
  if (pawl.project.json('status').state !== 'active') throw new Error('The plan was not active to the end.');
  return [
    {
      measure: 'Context added in 10 prompts and 100 tool calls with an active task plan',
      value: pawl.tokens - bare.tokens,
      unit: 'tokens',
      limit: LIMIT,
    },
    {
      measure: 'Model turns added, beside the one that starts the plan',
      value: pawl.turns - bare.turns - 1,
      unit: 'turns',
      limit: 0,
    },
  ];
}
